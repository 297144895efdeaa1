import { expect } from '@playwright/test';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

declare const localStorage: Record<string, string>;

const AGENT = String.raw`
  case "$(cat "$SKEP_PROMPT_FILE")" in
    *Blue*) echo blue > colour.txt ;;
    *colour*) skep tool ask_owner '{"question":"Which colour?"}' ;;
    *Crash*) exit 3 ;;
    *) echo fixed > fix.txt ;;
  esac`;

test('a whole Inbox is cleared by keyboard', async ({ project: { page } }) => {
  const { keyboard } = page;
  const chosen = page.getByRole('region', { name: 'The chosen entry' });
  await call(page, 'settings.set', { path: ['backends', 'mine', 'command'], value: ['sh', '-ec', AGENT] });
  await call(page, 'settings.set', { path: ['repos', 0, 'verify'], value: 'true' });
  await link(page, 'Inbox').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();

  await openIssues(page, 'Pick a colour', 'Mend the <b>sum</b>', 'Crash on start');
  for (const number of [1, 2, 3]) await call(page, 'items.fix', { item: `acme/api#${number}` });
  await call(page, 'runs.start', { repo: 'acme/api', task: 'Crash as a task' });
  await expect(page.getByText('4 need you')).toBeVisible();
  await expect(row(page, 'Mend the <b>sum</b>').getByRole('button', { name: 'Merge' })).toBeVisible();
  await link(page, 'Home').click();
  await button(page, '4 need you').press('Enter');
  await expect(page.getByRole('row')).toContainText(['Kind', 'Incident', 'Question', 'Merge', 'Stuck']);
  await expectAccessible(page);

  await keyboard.press('x');
  await expect(chosen).toContainText('Which colour?');
  await keyboard.press('j');
  await expect(chosen).toContainText('Mend the');
  await keyboard.press('e');
  await expect(panel(page).getByRole('group', { name: 'Diff' })).toContainText('fix.txt');
  await keyboard.press('Escape');
  await keyboard.press('Shift+M');
  await expect(chosen).toContainText('Crash on start');
  await keyboard.press('s');
  await expect(chosen).toContainText('Which colour?');
  await keyboard.press('e');
  await expect(panel(page).getByRole('textbox', { name: 'Your answer' })).toBeFocused();
  await keyboard.type('Blue');
  await keyboard.press('Enter');
  await expect(row(page, 'Pick a colour').getByRole('button', { name: 'Merge' })).toBeVisible();
  await keyboard.press('Escape');
  await expect(chosen).toHaveText('Press J for the next entry.');
  await keyboard.press('j');
  await expect(chosen).toContainText('Merge now');
  await keyboard.press('Shift+M');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await expect(page.getByText('0 need you · 1 snoozed')).toBeVisible();

  await page.getByRole('tab', { name: 'Snoozed' }).press('Enter');
  await expect(chosen).toContainText('Crash on start');
  await keyboard.press('u');
  await expect(page.getByText('Nothing is snoozed')).toBeVisible();
  await page.getByRole('tab', { name: 'Incidents' }).press('Enter');
  await button(page, 'Put back').press('Enter');
  await expect(page.getByText('2 need you')).toBeVisible();
  await expectAccessible(page);

  await page.evaluate(() => (localStorage['away.lastHere'] = String(Date.now() - 60 * 60_000)));
  await page.reload();
  const report = page.getByRole('region', { name: 'While you were away' });
  await expect(report).toContainText(/2 merged.*\$0 spent.*2 stuck/);
  await expectAccessible(page);
  await button(report, 'Dismiss').press('Enter');
  await expect(report).toBeHidden();
});
