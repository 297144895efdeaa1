import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { createRepository } from '../support/git.ts';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

const AGENT = `echo "$SKEP_ITEM" >> "work-\${SKEP_ITEM#*#}.txt"; ! grep -q 'Gives up' "$SKEP_PROMPT_FILE"`;

test('unshipped work is shipped or discarded, and a delivery is answered', async ({ home, launch }) => {
  const settings = {
    repos: [
      { name: 'acme/api', path: createRepository().path, e2e: 'echo "$((1 + 2)) pages are blank"; exit 1' },
    ],
    backends: { mine: { kind: 'command', command: ['sh', '-c', AGENT] } },
    agents: { defaults: { backend: 'mine' } },
  };
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
  const { page } = await launch();
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  await link(page, 'Review').click();
  await tab('Delivered');
  await expect(page.getByText('Nothing to verify')).toBeVisible();
  await tab('Unshipped');
  await expect(page.getByText('No unshipped work')).toBeVisible();

  await openIssues(page, 'Gives up on the basket', 'Gives up on the receipt');
  for (const item of ['acme/api#1', 'acme/api#2']) await call(page, 'items.fix', { item });
  for (const title of ['basket', 'receipt'])
    await expect(row(page, title)).toContainText('exited with code 1');
  await expectAccessible(page);
  await button(row(page, 'basket'), 'Ship').click();
  await row(page, 'receipt').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Discard' }).click();
  await button(page, 'Discard work').click();
  await expect(page.getByText('No unshipped work')).toBeVisible();

  const issue = async () =>
    (await call(page, 'items.list', {})).find(({ number }: { number: number }) => number === 1);
  await expect.poll(async () => (await issue()).stage).toBe('ready');
  await call(page, 'items.merge', { item: 'acme/api#1', headSha: (await issue()).pull.headSha });
  await tab('Delivered');
  await expect(row(page, 'basket')).toContainText('Test failed');
  await expectAccessible(page);
  await button(row(page, 'basket'), 'See output').click();
  await expect(page.getByRole('region', { name: 'Output' })).toContainText('3 pages are blank');
  await button(page, 'Cancel').click();

  await button(row(page, 'basket'), 'Actions for api#3').click();
  await page.getByRole('menuitem', { name: 'Not complete' }).click();
  await page.getByRole('textbox', { name: 'What is missing' }).fill('The total is still wrong.');
  await button(page, 'Reopen and retry').click();
  await expect(panel(page)).toContainText('Gives up on the basket');
  expect(await issue()).toMatchObject({ ref: 'acme/api#1' });
  expect(await call(page, 'deliveries.list', {})).toEqual([]);
});
