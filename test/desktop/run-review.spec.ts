import { expect } from '@playwright/test';
import { button, expectAccessible, link, panel, row, startTask, test } from '../support/window.ts';

test('review shows the concerns and all that a diff could hide', async ({ project: { page } }) => {
  await startTask(page, 'WORKFLOW');
  await button(page.getByRole('region', { name: 'Needs you' }), 'Review').click();
  await button(page, 'Hide terminal').click();
  await expect(panel(page).getByRole('list', { name: 'Concerns' })).toContainText('ci.yml');
  const diff = panel(page).getByRole('group', { name: 'Diff' });
  for (const text of ['U+202E', 'now executable', 'binary file']) await expect(diff).toContainText(text);
  await expectAccessible(page);

  await diff.press('End');
  await expect(diff.getByText('20000', { exact: true }).last()).toBeInViewport();
  await panel(page).getByRole('tab', { name: 'Tests' }).click();
  await expect(panel(page)).toContainText('A skip is not a pass');

  await button(panel(page), 'Review').click();
  await button(panel(page), 'Push anyway').click();
  await link(page, 'Runs').click();
  await expect(row(page, 'WORKFLOW')).toContainText('Done');
  await expectAccessible(page);
});
