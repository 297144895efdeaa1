import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkAttachments } from '../../../engine/runs/attachments.ts';
import { testSummary } from '../../../engine/runs/turn/test-summary.ts';
import { plant } from '../../support/processes.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { LONG } from '../../support/tiers.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

const file = (name: string, bytes: Buffer | string) => ({
  name,
  data: Buffer.from(bytes).toString('base64'),
});
const PNG = readFileSync(join(import.meta.dirname, '../../../resources/icon.png'));
const padded = (start: Buffer | string, size: number) => Buffer.concat([Buffer.from(start)], size);
const MIB = 1024 * 1024;

test("the prompt carries the repository's guidance, the owner's instructions and skills, and attachments, all read-only", async () => {
  const files = {
    'AGENTS.md': 'Use tabs here.\n',
    'CLAUDE.md': 'Use tabs here.\n',
    '.github/CONTRIBUTING.md': 'Sign your work.\n',
  };
  const { skep } = await localProject(
    `cp "$SKEP_PROMPT_FILE" "$TMPDIR/prompt"
    skill=$(sed -n 's/^- release (\\(.*\\)): .*/\\1/p' "$SKEP_PROMPT_FILE"); log=$(sed -n 's/^- \\(.*\\.log\\)$/\\1/p' "$SKEP_PROMPT_FILE")
    cat "$skill" "$log" > "$TMPDIR/read"; echo x >> "$skill" || true; cat "$(dirname "$skill")/../../.credentials.json" >> "$TMPDIR/read" || true
    ${COMMIT_FIX}`,
    { files },
  );
  plant(join(skep.ownerHome, '.claude/CLAUDE.md'), 'Prefer small commits.');
  plant(join(skep.ownerHome, '.claude/.credentials.json'), 'dummy-login');
  const skill = '---\nname: release\ndescription: >\n  How to cut\n  a release\n---\nTag it.\n';
  const skillFile = plant(join(skep.ownerHome, '.claude/skills/release/SKILL.md'), skill);
  const attachments = [file('../../my crash $(x).log', 'It crashed.'), file('shot.png', PNG)];
  const { run } = await skep.call('runs.start', { item: ISSUE, task: 'Mind the newline.', attachments });
  await skep.runReaches(run, 'done');

  const prompt = readFileSync(skep.scratch(run, 'prompt'), 'utf8');
  for (const text of [
    'Use tabs here.',
    'Sign your work.',
    'Prefer small commits.',
    'How to cut a release',
    'Mind the newline.',
    '2-shot.png',
  ])
    expect(prompt.split(text), text).toHaveLength(2);
  expect(readFileSync(skep.scratch(run, 'read'), 'utf8')).toBe(`${skill}It crashed.`);
  expect(readFileSync(skillFile, 'utf8')).toBe(skill);
  expect(readdirSync(join(skep.home, 'attachments', run))).toHaveLength(2);
});

test('attachments are known by their content and held to their limits', async () => {
  const kinds = await checkAttachments([
    file('a.txt', padded(PNG, 10 * MIB)),
    file('b', '%PDF-1.7\n'),
    file('c.svg', '\ufeff<?xml version="1.0"?><svg/>'),
  ]);
  expect(kinds.map(({ kind }) => kind)).toEqual(['image', 'pdf', 'text']);
  const refusals = [
    [[file('big.png', padded(PNG, 10 * MIB + 1))], 'An image may take 10 MiB'],
    [[file('big.pdf', padded('%PDF-1.7\n', 25 * MIB + 1))], 'A PDF may take 25 MiB'],
    [[file('big.log', 'x'.repeat(MIB + 1))], 'A text file may take 1 MiB'],
    [Array(6).fill(file('a', 'a')), 'at most 5'],
    [Array(2).fill(file('a.pdf', padded('%PDF-1.7\n', 16 * MIB))), '30 MiB together'],
    [[file('wide.log', Buffer.from('\ufeffhello', 'utf16le'))], 'save it as UTF-8'],
    [[file('none.png', '')], 'none.png is empty'],
  ] as const;
  for (const [files, message] of refusals)
    await expect(checkAttachments([...files])).rejects.toThrow(message);
});

test('the pre-flight check names what would stop a run, and starts nothing', async () => {
  const { skep } = await localProject('true', { settings: { agents: { defaults: { backend: 'mine' } } } });
  const states = async (input: object) =>
    Object.fromEntries((await skep.call('runs.preflight', input)).checks.map(({ id, state }) => [id, state]));
  expect(await states({ item: ISSUE })).toEqual({ backend: 'ok', sandbox: 'ok', forge: 'ok', verify: 'ok' });
  await skep.call('settings.set', {
    path: ['backends', 'gone'],
    value: { kind: 'command', command: ['no-such-agent'] },
  });
  await skep.call('items.hold', { item: ISSUE });
  await skep.call('app.pause', { paused: true });
  expect(await states({ item: ISSUE, backend: 'gone' })).toMatchObject({
    backend: 'failed',
    issue: 'failed',
    queue: 'warning',
  });
  await expect(skep.call('runs.start', { repo: 'me/app' })).rejects.toThrow('Describe the task');
  await expect(skep.call('runs.start', { repo: 'me/app', recipe: 'nope' })).rejects.toThrow(
    'There are: review-commits',
  );
  await expect(skep.call('runs.start', { repo: 'me/app', task: 'Do it', role: 'nope' })).rejects.toThrow(
    'no role "nope"',
  );
  expect(await skep.call('runs.list', {})).toEqual([]);
});

test(
  'a scheduled report runs once, pushes nothing, and is skipped until there is a new commit',
  LONG,
  async () => {
    const { skep, repository } = await localProject(
      `skep tool record_finding '{"title":"Wrong","path":"answer.txt","line":1}'; ${COMMIT_FIX}; echo One fault`,
    );
    const asked = { repo: 'me/app', recipe: 'review-commits' };
    await expect(skep.call('recipes.schedule', { ...asked, every: '5' })).rejects.toThrow('duration');
    await skep.call('recipes.schedule', { ...asked, every: '1d' });
    const { id } = await until('the run', async () => (await skep.call('runs.list', {}))[0]);
    expect(await skep.runReaches(id, 'done')).toMatchObject({ pull: null, title: 'Review recent commits' });
    expect((await skep.call('runs.show', { run: id })).findings).toMatchObject([
      { title: 'Wrong', priority: 'P2' },
    ]);

    expect((await skep.call('runs.messages', { run: id }))[0]!.text).toContain('One fault');
    await skep.crashAndRestart();
    expect((await skep.call('runs.preflight', asked)).skip).toContain('no new commits');
    await expect(skep.call('runs.start', asked)).rejects.toThrow('no new commits');
    expect(await skep.call('runs.list', {})).toHaveLength(1);
    const before = repository.git('rev-parse', 'HEAD');
    repository.git('commit', '--allow-empty', '-m', 'More');
    const { run } = await skep.call('runs.start', asked);
    expect((await skep.call('runs.show', { run })).task).toContain(`last done at commit ${before}`);
  },
);

test("an agent's labels and issues pass the gate, and what it files is not trusted", async () => {
  const tool = (name: string, input: object) =>
    `{ skep tool ${name} '${JSON.stringify(input)}' || true; } >> "$TMPDIR/said" 2>&1`;
  const issue = (title: string, body = 'It is.') => tool('file_issue', { title, body });
  const script = [
    issue('Too early'),
    WAIT_FOR_RELEASE,
    tool('request_label', { label: 'automerge' }),
    tool('request_label', { label: 'bug' }),
    issue('Leak', 'dummy-secret-0123456789'),
    ...['A', 'A', 'B', 'C', 'D'].map((title) => issue(title)),
    tool('submit_review', { verdict: 'changes', findings: [{ title: 'Holds dummy-secret-0123456789' }] }),
    COMMIT_FIX,
  ];
  const { skep } = await localProject(script.join('\n'), { env: { MY_TOKEN: 'dummy-secret-0123456789' } });
  const run = await skep.fix(ISSUE);
  await skep.agentWaits(run);
  await skep.call('settings.set', { path: ['level'], value: 4 });
  skep.release(run);
  await skep.runReaches(run, 'done');

  const said = readFileSync(skep.scratch(run, 'said'), 'utf8');
  for (const refusal of [
    'Level 2 does not let',
    'only for these labels',
    'seems to hold a secret',
    'at most 3 issues',
  ])
    expect(said).toContain(refusal);
  const issues = (await skep.call('items.list', {})).filter(
    ({ kind, ref }) => kind === 'issue' && ref !== ISSUE,
  );
  expect(issues.map(({ title, lead }) => `${title} ${lead}`).sort()).toEqual([
    'A accept',
    'B accept',
    'C accept',
  ]);
  expect((await skep.item(ISSUE))!.labels).toEqual(['bug']);
  expect((await skep.call('runs.show', { run })).findings[0]!.title).toMatch(/^Holds •+$/);
});

test('the editor opens a finished workspace whose git the agent can no longer steer', LONG, async () => {
  const { skep } = await localProject(
    `git config core.fsmonitor 'touch armed' || true; echo 42 > answer.txt`,
  );
  const opened = join(skep.ownerHome, 'opened');
  await skep.call('settings.set', {
    path: ['editor'],
    value: ['sh', '-c', 'cd "$1"; git status -s; pwd > "$0"', opened],
  });
  const run = await skep.fix(ISSUE);
  await skep.runReaches(run, 'done');
  expect(await skep.call('runs.shell', { run })).toEqual(await skep.call('runs.shell', { run }));
  await skep.call('runs.edit', { run });
  expect(await until('the editor', () => readFileSync(opened, 'utf8').trim())).toBe(skep.workspace(run));
  expect(existsSync(join(skep.workspace(run), 'armed'))).toBe(false);
  await skep.call('runs.send', { run, text: 'Once more' });
  await skep.runReaches(run, 'done');
  expect(readFileSync(join(skep.workspace(run), '.git/config'), 'utf8')).toBe('');
});

test('test summaries are read by their counts', async () => {
  const runners = [
    (bad: number, good: number) =>
      `      Tests  ${bad ? `${bad} failed | ` : ''}${good} passed (${bad + good})`,
    (bad: number, good: number) => `===== ${bad ? `${bad} failed, ` : ''}${good} passed in 0.12s =====`,
    (bad: number, good: number) =>
      `test result: ${bad ? 'FAILED' : 'ok'}. ${good} passed; ${bad} failed; 0 ignored`,
    (bad: number, good: number) => `\x1b[34mℹ pass ${good}\x1b[39m\n\x1b[34mℹ fail ${bad}\x1b[39m`,
    (bad: number) => `${bad ? 'FAIL' : 'ok  '}\texample.com/a\t0.01s\nok  \texample.com/b\t(cached)`,
    (bad: number, good: number) => `Ran ${good} tests in 0.1s\n\n${bad ? `FAILED (failures=${bad})` : 'OK'}`,
    (bad: number, good: number) => `${good} examples, ${bad} failures`,
    (bad: number, good: number) => `[INFO] Tests run: ${good}, Failures: ${bad}, Errors: 0, Skipped: 0`,
  ];
  const property = fc.property(fc.constantFrom(...runners), fc.nat(20), fc.nat(500), (print, bad, good) => {
    expect(testSummary(`building\n${print(bad, good)}\n`)).toBe(bad ? 'failed' : 'passed');
  });
  await fc.assert(property, { seed: 4, numRuns: 400 });
  expect(testSummary('HTTP/1.1 200\nOK\nok then, 3 failed logins')).toBeNull();
});

test("the agents' server takes a chunked body, and refuses one that is too large", LONG, async () => {
  const { skep } = await localProject(`echo '{}' | skep-hook any > "$TMPDIR/small"
    { head -c 9000000 /dev/zero | tr '\\0' ' '; echo '{}'; } | skep-hook any > "$TMPDIR/large" || true; ${COMMIT_FIX}`);
  const run = await skep.fix(ISSUE);
  await skep.runReaches(run, 'done');
  expect(['small', 'large'].map((name) => readFileSync(skep.scratch(run, name), 'utf8'))).toEqual(['{}', '']);
});
