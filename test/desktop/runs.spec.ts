import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import Database from 'better-sqlite3';
import { cliBinFolder } from '../support/agent-clis.ts';
import { createRepository, type Files } from '../support/git.ts';
import { claudeDialect } from '../support/model-server/anthropic.ts';
import { startModelServer, type ModelReply } from '../support/model-server/index.ts';
import { shellAgent } from '../support/skep.ts';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

/** Does what the keywords in its prompt say. */
const AGENT = String.raw`
case "$(cat "$SKEP_PROMPT_FILE")" in
  *'Name it better'*) grep -A12 'numbers.txt' "$SKEP_PROMPT_FILE" ;;
  *REOPEN*) echo more >> colour.txt ;;
  *Turquoise*) echo turquoise > colour.txt ;;
  *QUESTION*) skep tool ask_owner '{"question":"Which **colour**?","options":["Mauve","'Turq'uoise"]}'; exit ;;
  *NUMBERS*) seq 1000 1300 > numbers.txt; echo listening; while read -r line; do skep tool report_progress '{"message":"Counting"}'; done ;;
  *) echo change > change.txt ;;
esac
git add -A && git commit -qm Change`;

function configure(home: string, settings: object, files?: Files) {
  const repos = [{ name: 'acme/api', path: createRepository(files).path, verify: 'echo verified' }];
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify({ repos, ...settings }));
}

const tab = (page: Page, name: string) => panel(page).getByRole('tab', { name });
const chat = (page: Page) => page.getByRole('log', { name: 'Conversation' });
const composer = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
const state = (page: Page, name: string) => panel(page).locator('.pill').first().filter({ hasText: name });

async function startAndOpen(page: Page, task: string): Promise<string> {
  await link(page, 'Runs').click();
  const { run } = await call(page, 'runs.start', { repo: 'acme/api', task });
  await row(page, task).click();
  return run;
}

async function say(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press('Enter');
  await expect(composer(page)).toHaveValue('');
}

test('a question is answered by key, and a message reopens the ended run', async ({ home, launch }) => {
  const opened = join(home, 'opened');
  configure(home, { ...shellAgent(AGENT), editor: ['sh', '-c', 'echo "$1" > "$0"', opened] });
  const { page } = await launch();
  await link(page, 'Runs').click();
  const { run } = await call(page, 'runs.start', { repo: 'acme/api', task: 'A QUESTION' });
  await button(row(page, 'A QUESTION'), 'Answer').click();
  const question = chat(page).getByRole('article', { name: 'Question' });
  await expect(question).toContainText('Which colour?');
  await expectAccessible(page);
  await page.keyboard.press('2');
  await expect(question).toContainText('You answered: Turquoise');
  await expect(state(page, 'Done')).toBeVisible();

  await composer(page).fill('REOPEN <b>please</b>');
  await tab(page, 'Tests').click();
  await expect(panel(page)).toContainText('verified');
  await tab(page, 'Log').click();
  await expect(panel(page).getByRole('tabpanel')).toContainText('Opened pull request');
  const database = new Database(join(home, 'skep.db'));
  database
    .prepare('insert into refused_hosts (run_id, host, at) values (?, ?, 0)')
    .run(run, 'files.example.org');
  database.close();
  await page.reload();
  await link(page, 'Runs').click();
  await row(page, 'A QUESTION').click();
  await button(panel(page), 'Fill the page').click();
  await expect(page.getByRole('grid')).toBeHidden();
  await expectAccessible(page);
  await button(page, 'Show beside the page').click();

  await composer(page).press('Enter');
  await expect(chat(page).getByRole('article', { name: 'You' })).toContainText('REOPEN <b>please</b>');
  await tab(page, 'Changes').click();
  await expect(panel(page).getByRole('group', { name: 'Diff' })).toContainText('more');
  await expect(state(page, 'Done')).toBeVisible();

  await button(panel(page), 'Allow files.example.org').click();
  await expect(panel(page).getByRole('list', { name: 'Refused hosts' })).toBeHidden();
  expect(readFileSync(join(home, 'skep.yaml'), 'utf8')).toContain('files.example.org');

  await button(panel(page), 'Open workspace').click();
  await page.getByRole('menuitem', { name: 'In your editor' }).click();
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toMatch(run);
});

test('the live diff keeps its place, and comments queue as one message', async ({ home, launch }) => {
  configure(home, { ...shellAgent(AGENT), limits: { quiet_time: '2s' } });
  const { app, page } = await launch();
  const run = await startAndOpen(page, 'NUMBERS');
  await expect(state(page, 'Stalled')).toBeVisible();
  await expect(panel(page).getByRole('group', { name: 'Now' })).toContainText('quiet');

  await tab(page, 'Changes').click();
  const diff = panel(page).getByRole('group', { name: 'Diff' });
  await expect(diff).toContainText('1000');
  await diff.evaluate((element) => element.scrollTo(0, 2000));
  await button(diff, 'Comment on line 105 of numbers.txt').click();
  await page.keyboard.type('Name it better');
  await page.keyboard.press('Escape');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(diff.getByRole('textbox', { name: 'numbers.txt:106' })).toBeFocused();
  await page.keyboard.type('And this');
  await page.keyboard.press('Escape');
  await expectAccessible(page);

  const read = diff.getByText('1104', { exact: true });
  const place = await read.boundingBox();
  const numbers = join(home, 'workspaces', run, 'numbers.txt');
  writeFileSync(numbers, `one\ntwo\nthree\n${readFileSync(numbers, 'utf8')}`);
  appendFileSync(join(home, 'workspaces', run, 'README.md'), 'A file above\n');
  await page.evaluate((run) => {
    const terminal = (window as any).skep.attachTerminal(run, () => {});
    terminal.write('go on\n');
  }, run);
  await expect(diff.getByRole('textbox', { name: 'numbers.txt:108' })).toHaveValue('Name it better');
  await expect.poll(() => read.boundingBox()).toEqual(place);

  await button(panel(page), 'Send to the agent').click();
  const queue = page.getByRole('region', { name: 'Queued messages' }).getByRole('listitem');
  await expect(queue).toHaveText([/numbers.txt.*108.*1104.*Name it better.*And this/s]);
  await say(page, 'Second');
  await say(page, 'Third');
  await button(queue.nth(2), 'Move up').click();
  await expect(queue).toContainText(['Name it better', 'Third', 'Second']);
  await button(queue.nth(1), 'Edit').click();
  await page.getByRole('textbox', { name: 'Queued message' }).fill('Third, edited');
  await page.keyboard.press('Enter');
  await button(queue.nth(2), 'Cancel message').click();
  await expect(queue).toHaveText([/Name it better/, /Third, edited/]);
  await expectAccessible(page);

  const opening = app.waitForEvent('window');
  await button(panel(page), 'Open workspace').click();
  await page.getByRole('menuitem', { name: 'In a shell' }).click();
  const shell = await opening;
  await shell.getByRole('group', { name: 'Terminal' }).click();
  await shell.keyboard.type(`sh -c 'echo sleep"ing"; exec sleep 600'\n`);
  await expect(shell.getByRole('group', { name: 'Terminal' })).toContainText('sleeping');
  await shell.keyboard.press('Control+c');
  await expect(shell.getByRole('group', { name: 'Terminal' })).toContainText('^C');
  await shell.keyboard.type('tail -1 numbers.txt\n');
  await expect(shell.getByRole('group', { name: 'Terminal' })).toContainText('1300');
  await shell.close();

  await button(queue.first(), 'Send now').click();
  await expect(chat(page).getByRole('article', { name: 'You' })).toContainText([
    'Name it better',
    'Third, edited',
  ]);
  await expect(queue).toHaveCount(0);
});

test('in a narrow window a run fills the page, and is restarted and stopped there', async ({
  home,
  launch,
}) => {
  configure(home, shellAgent('echo x >> starts; echo "start $(grep -c x starts)"; read -r line'));
  const { app, page } = await launch();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(900, 700));
  await call(page, 'app.pause', { paused: true });
  await startAndOpen(page, 'Wait');
  const view = page.getByRole('main', { name: 'Details' });
  await expect(view).toContainText(/Queued.*paused/is);
  await call(page, 'app.pause', { paused: false });
  await view.getByRole('tab', { name: 'Terminal' }).click();
  await expect(view).toContainText('start 1');
  await button(view, 'Restart agent').click();
  await expect(view).toContainText('start 2');
  await button(view, 'Stop').click();
  await button(page.getByRole('dialog'), 'Stop run').click();
  await expect(view).toContainText('Work is kept');
  await expectAccessible(page);
  await button(view, 'Close panel').click();
  await expect(row(page, 'Stopped')).toBeFocused();
  await expect(button(page, 'Filter')).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
});

test('a run starts from an issue or a recipe, and is found again', async ({ home, launch }) => {
  const { backends, agents } = shellAgent(AGENT);
  const absent = { kind: 'command', command: ['no-such-agent'] };
  const recipes = { tidy: { title: 'Tidy up', task: 'Tidy up.' } };
  configure(home, { backends: { ...backends, absent }, agents, recipes });
  const { app, page } = await launch();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(1440, 700));
  await link(page, 'Runs').click();
  await openIssues(page, 'Uploads break', 'Slow start');
  const dialog = page.getByRole('dialog');

  await button(page, 'New run').click();
  await button(dialog, 'An issue').click();
  await expect(dialog.getByRole('radio')).toHaveCount(2);
  await dialog.getByLabel('Find an issue').fill('upl');
  await expect(dialog.getByRole('radio')).toHaveCount(1);
  await dialog.getByRole('radio', { name: 'Uploads break' }).check();
  await dialog.getByLabel('Backend').selectOption('absent');
  await expect(dialog.getByRole('region', { name: 'Pre-flight check' })).toContainText('no-such-agent');
  await expect(button(dialog, 'Start run')).toBeDisabled();

  await dialog.locator('input[type=file]').setInputFiles([
    { name: 'chosen.log', mimeType: 'text/plain', buffer: Buffer.from('an error') },
    { name: 'huge.txt', mimeType: 'text/plain', buffer: Buffer.alloc(1024 * 1024 + 1, 'x') },
    { name: 'packed.zip', mimeType: 'application/zip', buffer: Buffer.from('PK\0\0') },
  ]);
  await expect(dialog.getByRole('alert')).toContainText(/huge.txt.*may be 1 MiB.*packed.zip.*Only PNG/s);
  await expect(dialog.getByRole('alert')).toBeInViewport();
  const attached = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  for (const way of ['drop', 'paste']) {
    await dialog.evaluate((element, way) => {
      const data = new DataTransfer();
      data.items.add(new File(['words'], `${way}.txt`));
      const init = { bubbles: true, dataTransfer: data, clipboardData: data };
      element.dispatchEvent(way === 'drop' ? new DragEvent(way, init) : new ClipboardEvent(way, init));
    }, way);
    await expect(attached.last()).toContainText(`${way}.txt`);
  }
  await button(dialog, 'Remove drop.txt').click();
  await expectAccessible(page);
  await dialog.getByLabel('Backend').selectOption('');
  await button(dialog, 'Start run').click();
  await row(page, 'Uploads break').click();
  await expect(attached).toContainText(['chosen.log', 'paste.txt']);
  await expect(state(page, 'Done')).toBeVisible();
  await button(panel(page), 'Close panel').click();

  const recipeRuns = row(page, 'Tidy up').filter({ hasText: 'Done' });
  for (const [earlier, start] of ['Start run', 'Run anyway'].entries()) {
    await button(page, 'New run').click();
    await button(dialog, 'A recipe').click();
    await dialog.getByRole('radio', { name: 'Tidy up' }).check();
    await button(dialog, start).click();
    await expect(recipeRuns).toHaveCount(earlier + 1);
  }

  await page.getByLabel('Search runs').fill('#1');
  await expect(page.getByRole('row')).toContainText(['State', 'Uploads break']);
  await expect(recipeRuns).toHaveCount(0);
  await button(page, 'Filter').click();
  await page.getByLabel('Backend').selectOption('absent');
  await expect(page.getByText('No run matches')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Show all').click();
  await expect(recipeRuns).toHaveCount(2);

  await button(page, 'Schedules').click();
  await button(page, 'Schedule a recipe').click();
  await dialog.getByRole('radio', { name: 'Tidy up' }).check();
  await dialog.getByLabel('Every', { exact: true }).fill('often');
  await button(dialog, 'Add schedule').click();
  await expect(dialog.getByRole('alert')).toContainText('Expected a duration');
  await dialog.getByLabel('Every', { exact: true }).fill('2d');
  await button(dialog, 'Add schedule').click();
  await expect(page.getByRole('list', { name: 'Schedules' })).toContainText(/Tidy up.*every 2 days.*Skipped/);
  await expectAccessible(page);
  await button(page, 'Remove the schedule of Tidy up in acme/api').click();
  await expect(page.getByText('No schedules')).toBeVisible();
});

test("the chat shows Claude Code's tool calls, permission request, plan, findings and words, across a 401", async ({
  home,
  launch,
}) => {
  const bin = cliBinFolder('claude');
  test.skip(bin === null, 'no Claude Code');
  const last = Promise.withResolvers<ModelReply>();
  const model = await startModelServer(claudeDialect, [
    { tool: 'TaskCreate', input: { subject: 'Write the answer', description: 'In digits' } },
    { tool: 'TaskUpdate', input: { taskId: '1', status: 'in_progress' } },
    { shell: 'echo 42 > answer.txt && git add -A && git commit -qm Answer' },
    { skep: 'record_finding', input: { priority: 'P2', title: 'No test covers it', detail: 'Add one.' } },
    () => last.promise,
    { say: 'It is **42**. ![pixel](https://example.test/pixel.png) <img src=x>' },
  ]);
  const settings = {
    gateways: { scripted: { url: model.url, key_env: 'GATEWAY_KEY' } },
    backends: { claude: { kind: 'claude', gateway: 'scripted', model: 'claude-sonnet-4-6' } },
  };
  configure(home, settings, { '.claude/settings.json': '{"permissions":{"ask":["Bash(git commit*)"]}}' });
  try {
    const { page } = await launch({
      PATH: [bin, process.env.PATH].join(delimiter),
      GATEWAY_KEY: 'dummy-gateway-key',
    });
    await startAndOpen(page, 'Find the answer');
    const permission = chat(page).getByRole('article', { name: 'Permission request' });
    await expect(permission).toContainText('git commit', { timeout: 120_000 });
    await expectAccessible(page);
    await button(permission, 'Allow').click();
    await expect(chat(page).getByRole('region', { name: 'Findings' })).toContainText('No test covers it');
    await expect(panel(page).getByRole('group', { name: 'Now' })).toContainText(
      /active \d+s ago.*Write the answer/,
    );
    await chat(page)
      .getByRole('button', { name: /tool calls/ })
      .click();
    await expect(chat(page).getByRole('list', { name: 'Tool calls' })).toContainText('echo 42');

    last.resolve({ status: 401 });
    const refusal = page.getByRole('region', { name: 'Refused sign-ins' });
    await expect(refusal).toContainText('The gateway “scripted” refused its key.');
    await expectAccessible(page);
    model.relent();
    await button(refusal, 'Try again').click();
    await expect(refusal).toBeHidden();
    await expect(chat(page).getByRole('article', { name: 'Agent' })).toContainText(
      'It is 42. Image: pixel <img src=x>',
    );
    await expect(page.locator('img')).toHaveCount(0);
    await expect(state(page, 'Done')).toBeVisible();
    await expect(panel(page).getByRole('group', { name: 'Run figures' })).toContainText(
      /\$.*\d.* tokens.*passed.*1 file/,
    );
    await expectAccessible(page);
    await tab(page, 'Plan').click();
    await expect(panel(page).getByRole('list', { name: 'Plan' })).toContainText('Write the answer');
    await expectAccessible(page);
  } finally {
    await model.close();
  }
});
