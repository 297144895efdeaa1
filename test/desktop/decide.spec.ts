import { expect, type Page } from '@playwright/test';
import { button, call, expectAccessible, link, openIssues, row, test } from '../support/window.ts';

const AGENT = String.raw`
  case $SKEP_ROLE:$(cat "$SKEP_PROMPT_FILE") in
    adjudicator:*) skep tool submit_decision '{"move":"answer","why":"The README gives prices in euros.","message":"Use euros. <b>Round</b> to whole cents."}';;
    *'Decided by Skep'*) echo "$SKEP_ITEM" > fix.txt;;
    *currency*) skep tool report_blocker '{"reason":"Which currency is meant?"}';;
    *) exit 3;;
  esac`;

async function stuck(page: Page, ...titles: string[]) {
  await call(page, 'settings.set', { path: ['backends', 'mine', 'command'], value: ['sh', '-ec', AGENT] });
  await openIssues(page, ...titles);
  for (const at of titles.keys()) await call(page, 'items.fix', { item: `acme/api#${at + 1}` });
  await link(page, 'Activity').click();
  await expect
    .poll(async () => (await call(page, 'items.list', {})).map(({ mover }: { mover: string }) => mover))
    .toEqual(titles.map(() => 'owner'));
}

async function letDecide(page: Page, title: string) {
  await row(page, title).press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Let Skep decide' }).click();
}

async function lookAt(page: Page, name: string) {
  await expectAccessible(page);
  for (const [colorScheme, width] of [
    ['light', 1440],
    ['dark', 900],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) });
  }
  await page.setViewportSize({ width: 1440, height: 800 });
}

test('a rule and a model each decide, after a preview', async ({ project: { page } }) => {
  await stuck(page, 'The export loses its header', 'Show the currency on receipts');
  const dialog = page.getByRole('dialog');

  await letDecide(page, 'The export');
  await expect(dialog).toContainText('Send the run for #1 back to work.');
  await dialog.getByText('Details').click();
  await expect(dialog).toContainText('Find the cause first');
  await lookAt(page, 'rule');
  await call(page, 'items.label', { item: 'acme/api#1', label: 'bug', on: true });
  await button(dialog, 'Let Skep do that').click();
  await expect(dialog.getByRole('alert')).toContainText('has changed since the preview');
  await button(dialog, 'Let Skep do that').press('Enter');
  await expect(dialog).toBeHidden();
  await expect(page.getByText('Skep decided to send the run for #1 back to work.').first()).toBeVisible();
  await expect(row(page, 'The export')).toContainText('Ready for you');

  await letDecide(page, 'currency');
  await expect(dialog).toContainText('asking a model is switched off');
  await expect(button(dialog, 'Let Skep do that')).toBeHidden();
  await lookAt(page, 'left');
  await call(page, 'app.pause', { paused: true });
  await button(dialog, 'Switch on and ask').click();
  await expect(dialog).toContainText(/Ask a model.*paused/is);
  await lookAt(page, 'thinking');
  await call(page, 'app.pause', { paused: false });
  await expect(dialog).toContainText('Use euros. <b>Round</b> to whole cents.');
  await lookAt(page, 'model');
  await button(dialog, 'Let Skep do that').click();
  await expect(row(page, 'currency')).toContainText('Ready for you');
});

test('several rows get one list of previews, and a result each', async ({ project: { page } }) => {
  await stuck(
    page,
    'The export loses its header',
    'The export loses its header.',
    'Slow start',
    'The currency',
  );
  await call(page, 'settings.set', { path: ['decide', 'model'], value: true });
  await page.getByRole('checkbox', { name: 'Select acme/api#1' }).click();
  await page.keyboard.press('ControlOrMeta+a');
  await button(page.getByRole('group', { name: 'Selection' }), 'Let Skep decide').click();
  const dialog = page.getByRole('dialog');
  const line = (number: number) => dialog.getByRole('listitem').filter({ hasText: `api#${number}` });

  await expect(line(2)).toContainText('Close #2 as a duplicate of #1.');
  await button(dialog, 'Ask a model about 1').click();
  await expect(line(4).getByRole('checkbox')).not.toBeChecked();
  await line(4).getByRole('checkbox').check();
  await call(page, 'items.hold', { item: 'acme/api#3' });
  await button(dialog, 'Carry out 4 decisions').click();
  await expect(dialog.getByRole('status')).toHaveText('3 decided, 1 refused.');
  await expect(line(3)).toContainText('has changed since the preview');
  await lookAt(page, 'many');
  await button(dialog, 'Close').click();
  await expect(row(page, 'The currency')).toContainText('Ready for you');
});
