import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

test('an issue becomes a merged change, and the checkout moves only at the merge', async () => {
  const describe = `skep tool describe_change '{"title":"Say 42","summary":"Also fixes #7."}'`;
  const { skep, repository } = await localProject(`${COMMIT_FIX}; ${describe}`);
  const refsBefore = repository.git('for-each-ref');

  const run = await skep.fix(ISSUE);
  await skep.runReaches(run, 'done');
  const { pull, lead, why } = await skep.itemReaches(ISSUE, 'ready');
  expect({ lead, why }).toEqual({ lead: 'merge', why: 'Verified.' });
  expect(repository.git('for-each-ref')).toBe(refsBefore);
  await until('the notification', () =>
    skep.output.includes('Ready to merge: me/app#2. The answer is wrong'),
  );

  const opened = await skep.call('items.get', { item: pull!.ref });
  expect(opened.body).toMatch(/^Closes #1\n\nAlso refs #7\./);
  const diff = await skep.call('items.diff', { item: ISSUE, headSha: pull!.headSha });
  expect(diff.files.map(({ path, patch }) => [path, patch.includes('+42')])).toEqual([['answer.txt', true]]);
  expect((await skep.call('app.status', {})).summary.items['needs-you']).toBe(1);

  await skep.call('items.merge', { item: pull!.ref, headSha: pull!.headSha });
  expect(repository.git('rev-parse', 'HEAD')).toBe(pull!.headSha);
  expect(readFileSync(join(repository.path, 'answer.txt'), 'utf8')).toBe('42\n');
  await until('the issue to close', async () => (await skep.call('items.list', {})).length === 0);
  await until(
    'the workspace to go',
    () => !existsSync(skep.workspace(run)) && readdirSync(join(skep.home, 'runs')).length === 0,
  );
  expect(skep.output.match(/Ready to merge/g)).toHaveLength(1);
  expect((await skep.call('items.diff', { item: pull!.ref, headSha: pull!.headSha })).files).toHaveLength(1);
});

test('a described task becomes a pull request, and uncommitted edits are committed for the agent', async () => {
  const { skep } = await localProject('test -z "$SKEP_ITEM"; cp "$SKEP_PROMPT_FILE" prompt.txt');
  const task = `Write "it" down: $(touch pwned) \`id\` ${'x'.repeat(20_000)}`;
  const { run } = await skep.call('runs.start', { repo: 'ME/app', task });
  const { pull, item } = await skep.runReaches(run, 'done');
  expect({ pull, item }).toEqual({ pull: 'me/app#2', item: null });
  const { files } = await skep.call('runs.diff', { run });
  expect(files.map(({ path }) => path)).toEqual(['prompt.txt']);
  expect(files[0]!.patch).toContain(task);
});

test('exit 0 with no change is not done (F14)', async () => {
  const { skep } = await localProject('git commit -q --allow-empty -m "All done"');
  const run = await skep.fix(ISSUE);
  expect((await skep.runReaches(run, 'failed')).why).toBe('The agent finished without changing anything.');
  expect(await skep.call('items.list', {})).toMatchObject([{ ref: ISSUE, stage: 'failed', lead: 'retry' }]);
});

test("what set-up leaves behind is not the agent's change", async () => {
  const setup = 'mkdir deps; touch deps/lib "odd [1].lock"; echo 40 > answer.txt';
  const { skep } = await localProject('test -e deps/lib; git add -A', { repo: { setup } });
  expect((await skep.runReaches(await skep.fix(ISSUE), 'failed')).why).toContain('without changing anything');
});

test('an agent that exits with an error fails the run, whatever it committed', async () => {
  const { skep } = await localProject(`${COMMIT_FIX}; exit 3`);
  expect((await skep.runReaches(await skep.fix(ISSUE), 'failed')).why).toContain('exited with code 3');
  expect(await skep.call('items.list', {})).toHaveLength(1);
});

test('a blocker goes to the owner, and their answer to the agent', async () => {
  const script = `if grep -q "Use 43" "$SKEP_PROMPT_FILE"; then grep -q "42 or 43" "$SKEP_PROMPT_FILE"; echo 43 > answer.txt
    else skep tool report_blocker '{"reason":"42 or 43?"}'; fi`;
  const { skep } = await localProject(script);
  const run = await skep.fix(ISSUE);
  expect((await skep.runReaches(run, 'needs-you')).why).toBe('The agent asks: 42 or 43?');
  await until('the notification', () => skep.output.includes('Needs you: me/app#1'));
  await skep.crashAndRestart();
  await skep.call('runs.retry', { run, note: 'Use 43' });
  await skep.runReaches(run, 'done');
  expect((await skep.call('runs.diff', { run })).files[0]!.patch).toContain('+43');
  expect(skep.output.match(/Needs you/g)).toHaveLength(1);
});

test('two clicks make one run, and runs past the limit or in a pause wait with their reason', async () => {
  const { skep } = await localProject(`${WAIT_FOR_RELEASE}; echo 42 > answer.txt`, {
    settings: { limits: { agents: 1 } },
  });
  const clicks = await Promise.allSettled([skep.fix(ISSUE), skep.fix(ISSUE)]);
  expect(clicks.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const first = (await skep.call('runs.list', {}))[0]!.id;
  const { run: second } = await skep.call('runs.start', { repo: 'me/app', task: 'Something else' });
  const waitsBecause = (why: string) => until(why, async () => (await skep.run(second)).why === why);
  await waitsBecause('Waits for a free slot.');

  await skep.agentWaits(first);
  await skep.call('app.pause', { paused: true });
  await waitsBecause('Waits because Skep is paused.');
  await skep.runReaches(first, 'queued');
  skep.release(first);
  await skep.call('app.pause', { paused: false });
  await skep.runReaches(first, 'done');
  await skep.agentWaits(second);
});

test('an agent has its tools for its own item, and only while it runs', async () => {
  const script = `skep tool read_item > "$TMPDIR/item"
    skep tool comment '{"body":"On it"}'
    skep tool comment '{"text":"x"}' 2> "$TMPDIR/bad" || true
    skep tool report_progress '{"message":"Reading the code"}'
    skep status > "$TMPDIR/status" 2>&1 || true
    echo "$SKEP_RUN_URL $SKEP_RUN_TOKEN $SKEP_ROLE $SKEP_ITEM" > "$TMPDIR/env"
    ${WAIT_FOR_RELEASE}; ${COMMIT_FIX}`;
  const { skep } = await localProject(script);
  const run = await skep.fix(ISSUE);
  await skep.agentWaits(run);
  const left = (name: string) => readFileSync(skep.scratch(run, name), 'utf8');
  expect(JSON.parse(left('item'))).toEqual({
    item: ISSUE,
    title: 'The answer is wrong',
    body: 'It should be 42.',
    comments: [],
  });
  expect(left('bad')).toContain('body');
  expect(left('status')).toContain('not running');
  expect((await skep.item(ISSUE))!.why).toBe('Reading the code');
  const [url, token, ...rest] = left('env').trim().split(' ');
  expect(rest).toEqual(['scanner', ISSUE]);

  // The comment is under the owner's name, but it does not gain the owner's trust.
  const comments = await until(
    'the comment',
    async () => (await skep.call('items.get', { item: ISSUE })).comments[0],
  );
  expect(comments).toMatchObject({ body: expect.stringContaining('On it'), trusted: false });
  const ask = () =>
    fetch(`${url}/tool/read_item`, {
      method: 'POST',
      body: '{}',
      headers: { authorization: `Bearer ${token}` },
    });
  expect(await (await ask()).json()).toMatchObject({ value: { comments: [] } });
  skep.release(run);
  await skep.runReaches(run, 'done');
  expect((await ask()).status).toBe(403);
});

test('what the agent adds beside the output of set-up is part of its change', async () => {
  const setup = 'mkdir gen packages; touch gen/stub; for n in $(seq 600); do : > packages/$n; done';
  const { skep } = await localProject('echo mine > gen/by-hand.js; touch packages/more', { repo: { setup } });
  const run = await skep.fix(ISSUE);
  await skep.runReaches(run, 'done');
  expect((await skep.call('runs.diff', { run })).files.map(({ path }) => path)).toEqual(['gen/by-hand.js']);
});

test('a repository inside the workspace goes back to the agent, since the commit would lack its files', async () => {
  const script = `if grep -q "pkg is a git repository" "$SKEP_PROMPT_FILE"; then rm -rf pkg/.git; git rm -q --cached pkg
    else git init -q pkg; cd pkg; echo code > index.js; git add -A; git commit -qm Scaffold; fi`;
  const { skep } = await localProject(script);
  const run = await skep.fix(ISSUE);
  await skep.runReaches(run, 'done');
  expect((await skep.call('runs.diff', { run })).files.map(({ path }) => path)).toEqual(['pkg/index.js']);
});

test('of two retries at once, the second is refused rather than left to undo a later Stop', async () => {
  const { skep } = await localProject(`echo draft > notes.txt; ${WAIT_FOR_RELEASE}`);
  const run = await skep.fix(ISSUE);
  await skep.agentWaits(run);
  await skep.call('runs.stop', { run });
  const retries = await Promise.allSettled([1, 2].map(() => skep.call('runs.retry', { run })));
  expect(retries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});
