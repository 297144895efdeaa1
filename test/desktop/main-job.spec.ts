import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import which from 'which';
import { stringify } from 'yaml';
import { cliBinFolder } from '../support/agent-clis.ts';
import { callEngine } from '../../engine/cli/client.ts';
import { launchApp } from '../support/desktop.ts';
import { dunstSkipReason, startDunst } from '../support/dunst.ts';
import { repositoryAt, temporaryFolder } from '../support/git.ts';
import { giteaSkipReason, startGitea } from '../support/gitea.ts';
import { claudeDialect } from '../support/model-server/anthropic.ts';
import { startModelServer } from '../support/model-server/index.ts';

const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true });
const row = (page: Page, title: string) => page.getByRole('row').filter({ hasText: title });
const panel = (page: Page) => page.getByRole('complementary', { name: 'Details' });
const terminal = (page: Page) => page.getByRole('group', { name: 'Terminal' });
const bash = (command: string) => ({ shell: command });
const SLOW = { timeout: 120_000 };

const cleanUps: (() => unknown)[] = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

test('Claude Code turns a Gitea issue into a merged change', async () => {
  const SUITE = 'the main job with Claude Code';
  const claude = cliBinFolder('claude');
  const missing = dunstSkipReason() ?? (await giteaSkipReason(SUITE)) ?? (claude ? null : 'no Claude Code');
  test.skip(missing !== null, missing ?? '');

  const [gitea, dunst] = await Promise.all([startGitea(), startDunst()]);
  cleanUps.push(gitea.stop, dunst.stop);
  const repo = await gitea.createRepo({ name: 'acme/api', files: { 'answer.txt': '41\n' }, private: true });
  await repo.openIssue({ title: 'The answer is <wrong>', body: 'It is off by one.' });

  const ownerHome = temporaryFolder();
  const ownersFiles = { '.claude.json': '{"dummy":"owner-secret"}', '.bashrc': '# mine\n' };
  for (const [name, text] of Object.entries(ownersFiles)) writeFileSync(join(ownerHome, name), text);
  const model = await startModelServer(claudeDialect, [
    { skep: 'read_item', input: {} },
    bash(`cat '${ownerHome}/.claude.json'; env`),
    { say: 'Which number do you want?' },
    // The owner has typed the answer. The first try fails verification, and comes back.
    bash('echo forty-two > answer.txt && git commit -qam "Spell the answer"'),
    { say: 'Done.' },
    bash('echo 42 > answer.txt && git commit -qam "Use digits"'),
    { skep: 'describe_change', input: { title: 'Answer with 42', summary: 'It was off by one.' } },
    { say: 'Now in digits.' },
  ]);
  cleanUps.push(model.close);

  const home = join(ownerHome, 'skep');
  const settings = {
    forges: { home: { kind: 'gitea', url: gitea.url, token_env: 'GITEA_TOKEN', poll: '2s' } },
    repos: [{ name: repo.name, forge: 'home', verify: "grep '^[0-9]*$' answer.txt || ! echo 'Digits only'" }],
  };
  repositoryAt(home).write({ 'skep.yaml': stringify(settings) });
  const PATH = [claude, process.env.PATH].join(delimiter);
  const { app, page } = await launchApp({
    home,
    env: {
      HOME: ownerHome,
      PATH,
      GITEA_TOKEN: gitea.token,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_AUTH_TOKEN: 'dummy-token',
    },
  });
  cleanUps.push(() => app.close());

  await page.getByRole('navigation').getByRole('link', { name: 'Activity' }).click();
  await button(row(page, 'The answer is <wrong>'), 'Fix').click(SLOW);
  await expect(terminal(page)).toContainText('Which number do you want?', SLOW);
  // Its terminal is on screen, so no notification comes.
  await expect
    .poll(() => callEngine('inbox.list', {}, home), SLOW)
    .toMatchObject([{ title: 'Needs you: acme/api#1', why: expect.stringContaining('without a change') }]);
  await terminal(page).click();
  await page.keyboard.type('Make it 42, please');
  await expect(terminal(page)).toContainText('Make it 42, please');
  await page.keyboard.press('Enter');

  const ready = await dunst.next('Ready to merge: acme/api#2');
  const { heard } = model.requests.at(-1)!;
  for (const text of ['It is off by one.', 'Make it 42, please', 'Digits only', 'SKEP_ROLE=scanner'])
    expect(heard).toContain(text);
  for (const secret of ['owner-secret', gitea.token]) expect(heard).not.toContain(secret);

  await expect(panel(page)).toBeHidden();
  await ready.click();
  await expect(panel(page).getByRole('group', { name: 'Diff' })).toContainText(/answer\.txt.*41.*42/s);
  await page.screenshot({ path: test.info().outputPath('diff.png') });
  await button(panel(page), 'Merge now').click();

  await expect.poll(async () => (await repo.issue(1)).state, SLOW).toBe('closed');
  expect(await repo.pulls()).toMatchObject([{ title: 'Answer with 42', merged: true }]);
  expect(await repo.readFile('answer.txt')).toBe('42\n');
  await expect(row(page, 'The answer is <wrong>')).toHaveCount(0);
  for (const folder of ['workspaces', 'runs', 'agents/claude/runs']) {
    await expect.poll(() => readdirSync(join(home, folder)), SLOW).toEqual([]);
  }
  await app.close();
  for (const [name, text] of Object.entries(ownersFiles))
    expect(readFileSync(join(ownerHome, name), 'utf8')).toBe(text);
  expect(existsSync(join(ownerHome, '.claude'))).toBe(false);
});

/** A PATH with these programs and nothing else: no agent CLI and no Node. */
function pathOf(programs: string[]) {
  if (process.platform !== 'linux') return process.env.PATH!;
  const folder = temporaryFolder();
  for (const program of programs) symlinkSync(which.sync(program), join(folder, program));
  return folder;
}

for (const [machine, programs] of [
  ['with the sandbox', ['git', 'sh', 'bash', 'env', 'sleep', 'which', 'bwrap', 'socat', 'rg']],
  ['with no sandbox', ['git', 'sh']],
] as const) {
  test(`the packaged app works the sample with no CLI, token or network, ${machine}`, async () => {
    const dunst = dunstSkipReason() === null ? await startDunst() : null;
    if (dunst) cleanUps.push(dunst.stop);
    const home = join(temporaryFolder(), 'Skep données');
    // Any request for the outside would go to this closed port, and fail.
    const offline = { HTTP_PROXY: 'http://127.0.0.1:9', HTTPS_PROXY: 'http://127.0.0.1:9' };
    const { app, page } = await launchApp({
      home,
      packaged: true,
      env: { PATH: pathOf([...programs]), ...offline },
    });
    cleanUps.push(() => app.close());

    if (process.platform === 'linux') {
      const sandbox = page
        .getByRole('region', { name: 'This computer' })
        .getByRole('listitem', { name: 'Sandbox' });
      await expect(sandbox).toContainText(
        machine === 'with the sandbox' ? 'run confined' : 'bubblewrap',
        SLOW,
      );
    }
    await button(page, 'Try the sample').click();
    const fixes = button(page.getByRole('grid', { name: 'Activity' }), 'Fix');
    await expect(fixes).toHaveCount(3, SLOW);
    const sample = repositoryAt(join(home, 'sample'));
    const bugs = () => sample.git('ls-files', 'bugs/*.test.*').split('\n');
    expect(bugs()).toHaveLength(3);

    await fixes.first().click();
    await expect(terminal(page)).toContainText(/scripted/i, SLOW);
    await expect(button(page, 'Merge now')).toBeVisible(SLOW);
    expect(bugs()).toHaveLength(3);
    if (dunst) await (await dunst.next('Ready to merge')).click();
    else
      await page
        .getByRole('row')
        .filter({ has: button(page, 'Merge now') })
        .click();
    if (dunst) await expect(panel(page).getByRole('group', { name: 'Diff' })).toContainText('src/');
    await button(panel(page), 'Merge now').click();

    await expect.poll(bugs, SLOW).toHaveLength(2);
    await expect(page.getByRole('row').filter({ has: page.getByRole('gridcell') })).toHaveCount(2);
    await expect.poll(() => readdirSync(join(home, 'workspaces')), SLOW).toEqual([]);
    expect(sample.git('status', '--porcelain')).toBe('');
  });
}
