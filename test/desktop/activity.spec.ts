import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { Launched } from '../support/desktop.ts';
import { createRepository } from '../support/git.ts';
import { giteaSkipReason, startGitea, type Gitea } from '../support/gitea.ts';
import { shellAgent } from '../support/skep.ts';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

const titles = (page: Page) => page.getByRole('grid').locator('.title');
const chosen = (page: Page) => page.getByRole('row', { selected: true }).locator('.title');
const leaveList = (page: Page) => page.getByRole('heading', { name: 'Activity', level: 1 }).hover();

/** Counts the animations that scripts start from now on. */
function countAnimations(page: Page) {
  return page.evaluateHandle(() => {
    const seen = { count: 0 };
    const { animate } = Element.prototype;
    Element.prototype.animate = function (...args) {
      seen.count++;
      return animate.apply(this, args);
    };
    return seen;
  });
}

/** Two repositories, and an agent that commits a file unless its issue says FAIL. */
function configure(home: string, api: object = {}) {
  const script = `! grep -q FAIL "$SKEP_PROMPT_FILE" || exit 1
    echo done > "fix-\${SKEP_ITEM##*#}.txt"; git add -A; git commit -qm 'Fix it'`;
  const repos = [
    { name: 'acme/api', path: createRepository().path, ...api },
    { name: 'acme/web', path: createRepository().path },
  ];
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify({ repos, ...shellAgent(script) }));
}

test('when one row changes, each other row keeps its node, its place and its content', async ({
  project: { page },
}) => {
  await openIssues(page, 'Issue A', 'Issue B', 'Issue C', 'Issue D');
  await link(page, 'Activity').click();
  await expect(titles(page)).toHaveText(['Issue D', 'Issue C', 'Issue B', 'Issue A']);
  const others = await page.evaluateHandle(() => {
    const nodes = [...document.querySelectorAll('[role=row]')].filter((one) =>
      /Issue [ABD]/.test(one.textContent),
    );
    const tops = nodes.map((node) => node.getBoundingClientRect().top);
    let rebuilt = 0;
    const observer = new MutationObserver((records) => {
      rebuilt += records.filter(({ addedNodes }) =>
        [...addedNodes].some((node) => node instanceof Element),
      ).length;
    });
    for (const node of nodes) observer.observe(node, { childList: true, subtree: true });
    return () => ({
      kept: nodes.filter((node) => node.isConnected).length,
      moved: nodes.filter((node, index) => node.getBoundingClientRect().top !== tops[index]).length,
      rebuilt,
    });
  });
  const look = () => others.evaluate((read) => read());

  await call(page, 'items.label', { item: 'acme/api#3', label: 'bug', on: true });
  await expect(row(page, 'Issue C')).toContainText('add the label "bug"');
  expect(await look()).toEqual({ kept: 3, moved: 0, rebuilt: 0 });

  // This one belongs further down, where it goes only once the pointer has left.
  await row(page, 'Issue A').hover();
  await call(page, 'items.hold', { item: 'acme/api#3' });
  await expect(row(page, 'Issue C')).toContainText('Held by you in Skep since');
  expect(await look()).toEqual({ kept: 3, moved: 0, rebuilt: 0 });
  await leaveList(page);
  await expect(titles(page)).toHaveText(['Issue D', 'Issue B', 'Issue A', 'Issue C']);
  expect(await look()).toEqual({ kept: 3, moved: 2, rebuilt: 0 });
});

test('the filter, the sort and the groups outlive a restart', async ({ home, launch }) => {
  configure(home);
  const first = await launch();
  let { page } = first;
  await openIssues(page, 'Slow start', 'Slow stop', 'Typo');
  await call(page, 'items.create', { repo: 'acme/web', title: 'Slow page' });
  await call(page, 'items.label', { item: 'acme/api#2', label: 'bug', on: true });
  await link(page, 'Activity').click();

  await button(page, 'Labels').click();
  await page.getByRole('checkbox', { name: 'bug 1' }).check();
  await expect(titles(page)).toHaveText(['Slow stop']);
  await page.keyboard.press('Escape');
  await button(page, 'Clear filter').click();
  await button(page, 'Filter').click();
  await expect(page.getByRole('checkbox', { name: 'acme/api 3' })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.getByRole('textbox', { name: 'Search Activity' }).fill('slow');
  await page.getByRole('button', { name: 'Sort:' }).click();
  await page.getByRole('menuitem', { name: 'By number' }).click();
  await expect(titles(page)).toHaveText(['Slow start', 'Slow stop', 'Slow page']);
  await button(page, 'Group by repository').click();
  await page.getByRole('button', { name: 'acme/web 1 row' }).click();
  await expect(titles(page)).toHaveText(['Slow start', 'Slow stop']);
  await expectAccessible(page);

  await first.app.close();
  ({ page } = await launch());
  await link(page, 'Activity').click();
  await expect(titles(page)).toHaveText(['Slow start', 'Slow stop']);
  await expect(page.getByRole('main')).toContainText('4 open · 3 shown');
  await expect(page.getByRole('button', { name: 'acme/web 1 row' })).toHaveAttribute(
    'aria-expanded',
    'false',
  );
});

test('rows are chosen by mouse and keyboard, and each gets its own result', async ({ project: { page } }) => {
  await openIssues(page, 'Issue A', 'Issue B', 'Issue C', 'Issue D');
  await call(page, 'items.hold', { item: 'acme/api#1' });
  await link(page, 'Activity').click();
  const dialog = page.getByRole('dialog');

  await page.getByRole('checkbox', { name: 'Select acme/api#4' }).click();
  await row(page, 'Issue B').click({ modifiers: ['Shift'] });
  await row(page, 'Issue C').click({ modifiers: ['ControlOrMeta'] });
  await expect(chosen(page)).toHaveText(['Issue D', 'Issue B']);
  await expect(panel(page)).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(chosen(page)).toHaveCount(0);

  await page.keyboard.press('Space');
  await page.keyboard.press('Shift+ArrowDown');
  await expect(chosen(page)).toHaveText(['Issue C', 'Issue B']);
  await page.keyboard.press('ControlOrMeta+a');
  await expect(page.getByRole('group', { name: 'Selection' })).toContainText('4 selected');
  await expectAccessible(page);

  await page.keyboard.press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Fix (3 of 4)' }).click();
  await call(page, 'items.close', { item: 'acme/api#3' });
  await button(dialog, 'Fix 3').click();
  await expect(dialog.getByRole('status')).toHaveText('2 started, 1 refused.');
  await expect(dialog.getByRole('listitem').filter({ hasText: 'Issue C' })).toContainText('#3 is closed.');
  await expect(dialog.getByRole('listitem').filter({ hasText: 'Issue A' })).toContainText('Left out');
  await expectAccessible(page);
  await button(dialog, 'Close').click();
  await expect(chosen(page)).toHaveText(['Issue A']);
  await expect(row(page, 'Issue D')).toContainText('scanner');
});

test('a confirmation can be switched off, and back on', async ({ project: { page } }) => {
  await openIssues(page, 'Issue A', 'Issue B', 'Issue C');
  await link(page, 'Activity').click();
  const dialog = page.getByRole('dialog');
  async function close(title: string) {
    await row(page, title).click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Close issue' }).click();
  }

  await close('Issue A');
  await dialog.getByRole('checkbox', { name: "Don't ask again" }).check();
  await button(dialog, 'Close issue').click();
  await close('Issue B');
  await expect(row(page, 'Issue B')).toBeHidden();

  await button(page, "Activity's choices").click();
  await expect(dialog).toContainText('No longer asked: Close issue.');
  await expectAccessible(page);
  await button(dialog, 'Reset confirmations').click();
  await button(dialog, 'Close').click();
  await close('Issue C');
  await expect(dialog).toContainText('Close acme/api#3?');
});

test('only a row that moves on is animated, and not if motion is unwanted', async ({ project: { page } }) => {
  await openIssues(page, 'Issue A', 'Issue B');
  const seen = await countAnimations(page);
  const count = () => seen.evaluate(({ count }) => count);
  async function move(name: string, stage: string) {
    await call(page, name, { item: 'acme/api#1' });
    await expect(row(page, 'Issue A').locator('.marker')).toHaveText(stage);
    return count();
  }
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await link(page, 'Activity').click();
  await expect(titles(page)).toHaveCount(2);
  expect(await count()).toBe(0);

  const moved = await move('items.hold', 'On hold');
  expect(moved).toBeGreaterThan(0);
  await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await move('items.release', 'Actionable')).toBe(moved);

  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await button(page, "Activity's choices").click();
  for (const name of ['Slide', 'Ripple', 'Crossfade', 'Comet', 'Bump']) {
    const before = await count();
    await page.getByRole('radio', { name }).check();
    await expect.poll(count, name).toBeGreaterThan(before);
  }
  await page.getByRole('radio', { name: 'None' }).check();
  await button(page.getByRole('dialog'), 'Close').click();
  const before = await count();
  expect(await move('items.hold', 'On hold')).toBe(before);
});

test('the decision popover explains each option, and a retry that changes nothing is marked', async ({
  home,
  launch,
}) => {
  configure(home);
  const { page } = await launch();
  await openIssues(page, 'It will FAIL');
  await link(page, 'Activity').click();
  await button(row(page, 'FAIL'), 'Fix').click();
  await button(row(page, 'FAIL'), 'Failed').click();

  const popover = page.getByRole('dialog', { name: 'Decision on acme/api#1' });
  await expect(popover).toContainText('Skep asks');
  await expect(popover.getByRole('heading')).toHaveText('How should #1 go on?');
  await popover.getByRole('button', { name: 'more options' }).click();
  await expect(button(popover, 'Give direction')).toBeFocused();
  await expect(popover.getByRole('button').first()).toHaveAccessibleDescription(
    'The run goes on from where it stopped.',
  );
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(button(row(page, 'FAIL'), 'Failed')).toBeFocused();

  await page.keyboard.press('Enter');
  await button(popover, 'Retry').click();
  await expect(row(page, 'FAIL')).toContainText('Acted, still stuck');
  await expect(page.getByRole('main')).toContainText('1 open · 1 needs you');
});

test('a train shows its places, and a merge flies to the counter', async ({ home, launch }) => {
  // The train's test is the only one that sees two fixes.
  configure(home, { verify: 'while [ $(ls fix-*.txt | wc -l) -gt 1 ]; do sleep 1; done' });
  const { page } = await launch();
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await openIssues(page, 'Issue A', 'Issue B', 'Issue C');
  await link(page, 'Activity').click();
  for (const number of [1, 2, 3]) await call(page, 'items.fix', { item: `acme/api#${number}` });
  await expect(button(page.getByRole('grid'), 'Ready for you')).toHaveCount(3, { timeout: 120_000 });
  await expect(button(page, '0 merged · 0 today')).toBeVisible();

  const flown = await page.evaluateHandle(() => {
    const texts: string[] = [];
    const badge = document.querySelector('main .badge')!;
    badge.addEventListener('toggle', () => texts.push(badge.textContent));
    return texts;
  });
  await button(row(page, 'Issue C'), 'Merge now').click();
  await button(page, '1 merged · 1 today').click();
  expect((await flown.jsonValue())[0]).toMatch(/^api#\d merged$/);
  await expect(page.getByRole('group', { name: 'Recent merges' }).getByRole('button')).toHaveCount(1);
  await page.keyboard.press('Escape');

  const open = (await call(page, 'items.list', {})).filter(({ kind }: any) => kind === 'pr');
  const pulls = open.map(({ pull }: any) => ({ item: pull.ref, headSha: pull.headSha }));
  await call(page, 'pulls.approve', { pulls });
  await expect(page.getByRole('row').filter({ hasText: 'in the train' })).toContainText([
    '1st of 2',
    '2nd of 2',
  ]);
  await expectAccessible(page);
});

test('rows keep their places while they are pointed at', async ({ project: { page } }) => {
  await openIssues(page, 'Issue A', 'Issue B', 'Issue C');
  await link(page, 'Activity').click();
  const rows = page.getByRole('row').filter({ hasText: /Issue [ABC]/ });
  await expect(rows).toHaveCount(3);
  const [first, second, third] = (await rows.allTextContents()).map((text) => ({
    ref: `acme/${/api#\d/.exec(text)![0]}`,
    title: /Issue [ABC]/.exec(text)![0],
  }));

  await row(page, third!.title).hover();
  const place = await row(page, third!.title).boundingBox();
  await call(page, 'items.hold', { item: first!.ref });
  await call(page, 'items.close', { item: second!.ref });
  await expect(row(page, first!.title)).toContainText('On hold');
  await expect(rows).toHaveCount(2);
  expect(await row(page, third!.title).boundingBox()).toEqual(place);

  await page.getByRole('heading', { name: 'Activity' }).hover();
  await expect(rows).toContainText([third!.title, first!.title]);
});

test('a long list is virtual and can be walked to its end', async ({ project: { page } }) => {
  await openIssues(page, ...Array.from({ length: 260 }, (_, index) => `Issue ${index}`));
  await link(page, 'Activity').click();
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '261');
  await page.getByRole('row').nth(1).press('End');
  await expect(page.locator('[aria-rowindex="261"]')).toBeFocused();
  await expect(page.locator('[aria-rowindex="261"]')).toBeInViewport();
  expect(await page.getByRole('row').count()).toBeLessThan(40);
  await page.keyboard.press('Home');
  await expect(page.locator('[aria-rowindex="2"]')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+a');
  await expect(page.getByRole('group', { name: 'Selection' })).toContainText('200 selected');
});

test('hostile titles and bodies stay text', async ({ project: { page } }) => {
  const title = '<img src=x onerror="document.title=1"> {{ 1 + 1 }}';
  const body = [
    '<script>document.title = 1</script><b>raw</b> **bold**',
    '[run](javascript:alert(1)) [file](file:///tmp) ![pixel](https://example.test/pixel.png)',
  ].join('\n\n');
  await call(page, 'items.create', { repo: 'acme/api', title, body });
  await link(page, 'Activity').click();
  await row(page, title).click();

  await expect(panel(page).getByRole('heading', { name: title })).toBeVisible();
  await expect(panel(page)).toContainText('<script>document.title = 1</script><b>raw</b> bold');
  await expect(panel(page).getByRole('link')).toHaveText(['Image: pixel']);
  await expect(page.locator('body').locator('img, script, b')).toHaveCount(0);
  await expect(page).toHaveTitle('Skep');
  await expectAccessible(page);
});

test.describe('on Gitea', () => {
  let gitea: Gitea;
  test.beforeAll(async () => {
    const reason = await giteaSkipReason('the window on Gitea');
    test.skip(reason !== null, reason ?? '');
    gitea = await startGitea();
  });
  test.afterAll(() => gitea?.stop());

  async function addByAddress({ page }: Launched, name: string) {
    await button(page, 'Add my repository').click();
    await page.getByLabel('Folder or address').fill(`${gitea.url}/${name}`);
    await button(page, 'Continue').click();
    await page.getByRole('radio', { name: 'Gitea or Forgejo' }).check();
    await page.getByRole('radio', { name: 'Token variable' }).check();
    await page.getByLabel('Variable name').fill('GITEA_TOKEN');
    await button(page.getByRole('dialog'), 'Sign in').click();
    await button(page.getByRole('dialog'), 'Add repository').click();
    await expect(page.getByRole('article', { name })).toBeVisible();
    await link(page, 'Activity').click();
    return page;
  }

  test('Accept shows what Markdown hides, and accepts only that version', async ({ launch }) => {
    const repo = await gitea.createRepo();
    const body = 'Plain\u200b words <!-- and hidden ones -->';
    const number = await repo.openIssue({ title: 'From outside', body, as: 'outsider' });
    await repo.comment(number, 'Me too', 'outsider');
    await repo.comment(number, 'Confirmed', 'collaborator');
    const page = await addByAddress(await launch({ GITEA_TOKEN: gitea.token }), repo.name);
    const dialog = page.getByRole('dialog');

    await row(page, 'From outside').click();
    await expect(page.getByRole('article', { name: 'Comment by outsider' })).toContainText(
      'Not shown to agents',
    );
    await expect(page.getByRole('article', { name: 'Comment by collaborator' })).not.toContainText(
      'Not shown',
    );

    await button(panel(page), 'Accept').click();
    await expect(dialog.getByRole('mark')).toHaveText(['U+200B', '<!-- and hidden ones -->']);
    await expectAccessible(page);

    await repo.api('PATCH', `/issues/${number}`, { body: 'Other words' }, 'outsider');
    await call(page, 'items.get', { item: `${repo.name}#${number}` });
    await button(dialog, 'Accept this text').click();
    await expect(dialog.getByRole('alert')).toContainText('changed');
    await button(dialog, 'Show the new text').click();
    await expect(dialog).toContainText('Other words');
    await button(dialog, 'Accept this text').click();
    await expect(button(row(page, 'From outside'), 'Fix')).toBeVisible();
  });

  test("a person's pull request shares a row with the issue that it closes", async ({ launch }) => {
    const repo = await gitea.createRepo();
    const number = await repo.openIssue({ title: 'It crashes' });
    await repo.openPull({ title: 'Check for null', body: `Fixes #${number}` });
    await repo.label(await repo.openIssue({ title: 'Later' }), 'hold');
    const page = await addByAddress(await launch({ GITEA_TOKEN: gitea.token }), repo.name);

    await expect(titles(page)).toHaveText(['Check for null', 'Later']);
    await expect(link(page, 'Activity')).toContainText('2');
    await expect(row(page, 'Later')).toContainText('Held by a label set on the forge');
    await button(row(page, 'Check for null'), `closes #${number}`).click();
    await expect(panel(page).getByRole('heading', { name: 'It crashes' })).toBeVisible();
    await expectAccessible(page);
  });

  test('Merge takes the commit whose diff is shown, never a newer one', async ({ launch }) => {
    const repo = await gitea.createRepo();
    const pull = await repo.openPull({ title: 'A change', files: { 'a.txt': 'first version\n' } });
    const page = await addByAddress(await launch({ GITEA_TOKEN: gitea.token }), repo.name);
    await row(page, 'A change').click();
    await expect(panel(page)).toContainText('first version');

    const newer = await repo.commit(pull.branch, { 'a.txt': 'second version\n' });
    await repo.status(newer, 'lint', 'skipped');
    await expect(async () => {
      const item = await call(page, 'items.get', { item: `${repo.name}#${pull.number}` });
      expect(item).toMatchObject({
        stage: expect.stringMatching(/^(unread|ready)$/),
        pull: { headSha: newer },
      });
    }).toPass();
    await expect(panel(page)).toContainText('There is a newer commit');
    await expect(panel(page)).toContainText('first version');
    await button(panel(page), 'Merge now').click();
    await expect(page.getByRole('dialog', { name: 'That did not work' })).toBeVisible();
    await expectAccessible(page);
    expect(await repo.pulls()).toMatchObject([{ merged: false }]);

    await button(page.getByRole('dialog'), 'Dismiss').click();
    await button(panel(page), 'Show the new diff').click();
    await expect(panel(page)).toContainText('second version');
    await panel(page).getByRole('tab', { name: 'Checks' }).click();
    await expect(panel(page).getByRole('list', { name: 'Checks' })).toContainText('Skipped');
    await button(panel(page), 'Merge now').click();
    await expect.poll(() => repo.pulls()).toMatchObject([{ merged: true }]);
    expect(await repo.readFile('a.txt')).toBe('second version\n');
  });
});
