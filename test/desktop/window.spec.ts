import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { launchApp, type Launched } from '../support/desktop.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { giteaSkipReason, startGitea, type Gitea } from '../support/gitea.ts';

declare const skep: any;

/** Does what its task's keyword says. With none, it repeats each line that it is given. */
const AGENT = String.raw`
commit() { git add -A && git commit -qm "$1"; }
case "$(cat "$SKEP_PROMPT_FILE")" in
  *WORKFLOW*)
    mkdir -p .github/workflows && echo 'on: push' > .github/workflows/ci.yml
    printf 'let admin = false; // \342\200\256 true\n' > access.js
    printf '\0\1' > blob.bin
    seq 20000 > numbers.txt
    chmod +x README.md
    commit 'Add a workflow' ;;
  *)
    echo draft > notes.txt
    echo listening
    while read -r line; do
      [ "$line" = ask ] && printf '\033[c\033[6n'
      echo "heard <$(printf %s "$line" | tr '\033' '^')>"
    done ;;
esac`;

const test = base.extend<{
  home: string;
  launch: (env?: Record<string, string>) => Promise<Launched>;
  project: Launched;
}>({
  home: ({}, use) => use(temporaryFolder()),
  launch: async ({ home }, use) => {
    const started: Launched[] = [];
    const errors: string[] = [];
    await use(async (env) => {
      const launched = await launchApp({ home, env });
      launched.page.on('pageerror', (error) => errors.push(error.message));
      launched.page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      started.push(launched);
      return launched;
    });
    for (const { app } of started) await app.close();
    expect(errors).toEqual([]);
  },
  project: async ({ home, launch }, use) => {
    const settings = {
      repos: [{ name: 'acme/api', path: createRepository().path }],
      backends: { mine: { kind: 'command', command: ['sh', '-c', AGENT] } },
      agents: { defaults: { backend: 'mine' } },
    };
    writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
    const launched = await launch();
    await expect(launched.page.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
    await use(launched);
  },
});

const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true });
const link = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name });
const row = (page: Page, title: string) => page.getByRole('row').filter({ hasText: title });
const panel = (page: Page) => page.getByRole('complementary', { name: 'Details' });
const terminal = (page: Page) => page.getByRole('group', { name: 'Terminal' });

async function call(page: Page, name: string, input: object) {
  const reply = await page.evaluate(([name, input]) => skep.call(name, input), [name, input]);
  expect(reply).toMatchObject({ ok: true });
  return reply.value;
}

async function openIssues(page: Page, ...titles: string[]) {
  for (const title of titles) await call(page, 'items.create', { repo: 'acme/api', title });
}

async function startTask(page: Page, task: string) {
  await button(page, 'New run').click();
  await page.getByRole('textbox', { name: 'Task' }).fill(task);
  await button(page, 'Start run').click();
}

async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    // Electron cannot open the blank page that axe's usual mode finishes in.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`),
    );
    expect(found, `axe, ${colorScheme}`).toEqual([]);
  }
}

test('first run says what is missing and leads to the sample', async ({ launch }) => {
  const { app, page } = await launch();
  await expect(page.getByRole('heading', { name: 'Welcome to Skep' })).toBeVisible();
  await expect(
    page.getByRole('region', { name: 'This computer' }).getByRole('listitem', { name: 'Claude Code' }),
  ).toBeVisible();
  await expect(page.getByText('scripted practice agent').first()).toBeVisible();
  await expect(button(page, 'New run')).toBeDisabled();
  await expect(button(page, 'New run')).toHaveAccessibleDescription('Add a repository first.');
  await expectAccessible(page);

  await button(page, 'Try the sample').click();
  await expect(button(page.getByRole('grid', { name: 'Activity' }), 'Fix')).toHaveCount(3);
  await expectAccessible(page);

  await button(page, 'Actions for skep/sample#1').click();
  await page.getByRole('menuitem', { name: 'Copy reference' }).click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('skep/sample#1');

  await link(page, 'Home').click();
  await expect(page.getByRole('region', { name: 'This computer' })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Actionable 3').first().click();
  await expect(page.getByText('Showing 3 of 3 open items')).toBeVisible();
});

test('a signed-out CLI offers its sign-in and the API key', async ({ home, launch }) => {
  const cli = '[ "$1" = --version ] && echo 1.2.3 && exit; echo "Paste the code"; read -r code';
  const settings = { backends: { claude: { kind: 'claude', command: ['sh', '-c', cli, 'sh'] } } };
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
  const { page } = await launch({ ANTHROPIC_API_KEY: 'dummy-key' });

  await button(page, 'Sign in').click();
  await expect(terminal(page)).toContainText('Paste the code');
  // Escape belongs to the program, and must not close the dialog.
  await page.keyboard.press('Escape');
  await page.keyboard.type('code\n');
  await expect(page.getByRole('dialog')).toContainText('The sign-in has ended');
  await expectAccessible(page);
  await button(page, 'Close').click();

  await button(page, 'Use my API key').click();
  await expect(
    page.getByRole('listitem', { name: 'Claude Code' }).getByRole('img', { name: 'Ready' }),
  ).toBeVisible();
});

test('settings that cannot be read get a banner, not the first run', async ({ home, launch }) => {
  writeFileSync(join(home, 'skep.yaml'), 'level: 9\n');
  const { page } = await launch();
  await expect(page.getByRole('alert')).toContainText(/not applied.*level/);
  await expect(page.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
});

test('a repository is saved only once its commands are confirmed', async ({ home, launch }) => {
  const repository = createRepository({ 'package.json': '{"scripts":{"test":"node --test"}}' });
  const file = join(home, 'skep.yaml');
  const settings = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const { page } = await launch();
  const dialog = page.getByRole('dialog');

  await button(page, 'Add my repository').click();
  await dialog.getByLabel('Folder or address').fill(join(home, 'nowhere'));
  await button(dialog, 'Continue').click();
  await expect(dialog.getByRole('alert')).toContainText('nowhere');

  await dialog.getByLabel('Folder or address').fill(repository.path);
  await button(dialog, 'Continue').click();
  await expect(dialog.getByLabel('Verify command')).toHaveValue('npm test');
  await dialog.getByLabel('Verify command').clear();
  await expect(dialog).toContainText('recorded as a skip');
  await expectAccessible(page);
  expect(settings()).not.toContain(repository.path);

  await button(dialog, 'Add repository').click();
  const card = page.getByRole('article');
  await expect(card).toContainText('recorded as a skip');
  expect(settings()).toContain(repository.path);
  await expectAccessible(page);

  await card.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Settings' }).click();
  await dialog.getByLabel('Verify command').fill('make check');
  await button(dialog, 'Save settings').click();
  await expect(card).toContainText('make check');

  await card.getByRole('button', { name: /^Actions for/ }).click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await button(dialog, 'Remove repository').click();
  await expect(page.getByText('No repositories yet')).toBeVisible();
});

test('the palette, rows, menus and panel work by keyboard', async ({ project: { page } }) => {
  await openIssues(page, 'First', 'Second');
  const { keyboard } = page;

  await keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('combobox', { name: 'Search' })).toBeFocused();
  await expectAccessible(page);
  await keyboard.type('activ');
  await expect(page.getByRole('option')).toHaveText(['Activity', 'About Activity']);
  await keyboard.press('Enter');

  const rows = page.getByRole('row').filter({ has: page.getByRole('gridcell') });
  await expect(rows).toHaveCount(2);
  await button(page, 'Left alone 0').focus();
  await keyboard.press('Tab');
  await expect(rows.first()).toBeFocused();
  await keyboard.press('ArrowDown');
  await expect(rows.last()).toBeFocused();

  await keyboard.press('Enter');
  await expect(panel(page)).toBeFocused();
  await expect(panel(page).getByRole('tab', { name: 'Text' })).toBeVisible();
  await keyboard.press('Escape');
  await expect(panel(page)).toBeHidden();
  await expect(rows.last()).toBeFocused();

  await keyboard.press('Shift+F10');
  await expect(page.getByRole('menuitem', { name: 'Fix' })).toBeFocused();
  await expectAccessible(page);
  await keyboard.press('ArrowDown');
  await expect(page.getByRole('menuitem', { name: 'Hold' })).toBeFocused();
  await keyboard.press('Enter');
  await expect(rows.last()).toContainText('On hold');
  await expect(rows.last()).toBeFocused();

  await button(page, 'About Activity').press('Enter');
  await expect(panel(page)).toContainText('Activity lists every open issue');
  await expectAccessible(page);
});

test('sections are moved and hidden by mouse and keyboard, and stay so', async ({ project: { page } }) => {
  const links = page.getByRole('navigation').getByRole('link');
  await link(page, 'Runs').press('Alt+ArrowUp');
  await expect(links).toHaveText([/Home/, /Runs/, /Activity/, /Projects/]);
  await expect(link(page, 'Runs')).toBeFocused();
  await link(page, 'Activity').dragTo(link(page, 'Home'));
  await link(page, 'Projects').press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Hide' }).click();

  await page.reload();
  await expect(links).toHaveText([/Activity/, /Home/, /Runs/]);
  await button(page, '1 hidden').click();
  await page.getByRole('menuitem', { name: 'Show Projects' }).click();
  await expect(link(page, 'Projects')).toBeVisible();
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

test('a terminal takes keys, can be left, pops out and stops', async ({ project: { app, page } }) => {
  await startTask(page, 'Listen');
  await expect(terminal(page)).toContainText('listening');
  await terminal(page).press('Enter');
  await page.keyboard.type('ask\n');
  await expect(terminal(page)).toContainText('heard <ask>');
  await page.keyboard.type('!\n');
  // One answer to each query: the engine's, and none from the view.
  await expect(terminal(page)).toContainText(/heard <\^\[\?[\d;]+c\^\[\d+;\d+R!>/);

  await app.evaluate(({ clipboard }) => clipboard.writeText('pasted'));
  await page.keyboard.press('ControlOrMeta+v');
  await page.keyboard.press('Enter');
  await expect(terminal(page)).toContainText('heard <pasted>');
  await page.keyboard.press('F6');
  await expect(terminal(page)).toBeFocused();
  await expectAccessible(page);

  const opening = app.waitForEvent('window');
  await button(page, 'Pop out').click();
  const popped = await opening;
  await expect(terminal(popped)).toContainText('heard <pasted>');
  await expect(popped.getByRole('navigation')).toHaveCount(0);
  await expect(terminal(page)).toBeHidden();
  await popped.keyboard.type('outside\n');
  await expect(terminal(popped)).toContainText('heard <outside>');
  await expectAccessible(popped);

  await button(popped, 'Stop').click();
  await button(popped, 'Stop run').click();
  await link(page, 'Runs').click();
  await row(page, 'Stopped').click();
  await expect(panel(page)).toContainText('Work is kept');
  await button(panel(page), 'Discard workspace').click();
  await button(page.getByRole('dialog'), 'Discard workspace').click();
  await expect(button(panel(page), 'Show workspace')).toBeHidden();
});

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
  await panel(page).getByRole('tab', { name: 'Verification' }).click();
  await expect(panel(page)).toContainText('A skip is not a pass');

  await button(panel(page), 'Push anyway').click();
  await link(page, 'Runs').click();
  await expect(row(page, 'WORKFLOW')).toContainText('Done');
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
      expect(item).toMatchObject({ stage: 'ready', pull: { headSha: newer } });
    }).toPass();
    await expect(panel(page)).toContainText('There is a newer commit');
    await expect(panel(page)).toContainText('first version');
    await button(panel(page), 'Merge').click();
    await expect(page.getByRole('dialog', { name: 'That did not work' })).toBeVisible();
    await expectAccessible(page);
    expect(await repo.pulls()).toMatchObject([{ merged: false }]);

    await button(page.getByRole('dialog'), 'Dismiss').click();
    await button(panel(page), 'Show the new diff').click();
    await expect(panel(page)).toContainText('second version');
    await panel(page).getByRole('tab', { name: 'Checks' }).click();
    await expect(panel(page).getByRole('list', { name: 'Checks' })).toContainText('Skipped');
    await button(panel(page), 'Merge').click();
    await expect.poll(() => repo.pulls()).toMatchObject([{ merged: true }]);
    expect(await repo.readFile('a.txt')).toBe('second version\n');
  });
});
