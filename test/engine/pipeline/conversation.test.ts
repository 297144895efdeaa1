import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { plant } from '../../support/processes.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

/** Counts its turns, and keeps the prompt of each. */
const TURN =
  'echo x >> "$TMPDIR/turns"; turn=$(grep -c x "$TMPDIR/turns"); cp "$SKEP_PROMPT_FILE" "$TMPDIR/prompt-$turn"';
const added = (prompt: string) =>
  [...prompt.matchAll(/The maintainer says:\n\n(.*)/g)].map(([, text]) => text);

async function project(script: string, options?: Parameters<typeof localProject>[1]) {
  const { skep, repository } = await localProject(`${TURN}; ${script}`, options);
  const run = await skep.fix(ISSUE);
  const chat = () => skep.call('runs.messages', { run });
  const prompt = (turn: number) =>
    until(`turn ${turn}`, () => readFileSync(skep.scratch(run, `prompt-${turn}`), 'utf8'));
  const send = async (text: string) => (await skep.call('runs.send', { run, text })).message;
  return { skep, repository, run, chat, prompt, send };
}

describe('messages', () => {
  test('queue during a turn, can be edited, moved and cancelled, and arrive once when it ends', async () => {
    const { skep, run, chat, prompt, send } = await project(
      `if [ $turn = 1 ]; then ${WAIT_FOR_RELEASE}; else ${COMMIT_FIX}; fi`,
    );
    await skep.agentWaits(run);
    const [one, two, three] = [await send('one'), await send('two'), await send('three')];
    await skep.call('messages.edit', { message: one, text: 'first, with $(quotes) "too"' });
    await skep.call('messages.move', { message: three, by: -1 });
    await skep.call('messages.move', { message: three, by: -1 });
    await skep.call('messages.cancel', { message: two });
    expect((await chat()).map(({ state }) => state)).toEqual(['queued', 'queued']);

    skep.release(run);
    await skep.runReaches(run, 'done');
    expect(added(await prompt(2))).toEqual(['three', 'first, with $(quotes) "too"']);
    expect(existsSync(skep.scratch(run, 'prompt-3'))).toBe(false);
    expect((await chat()).map(({ state }) => state)).toEqual(['done', 'done', 'done']);
    await expect(skep.call('messages.edit', { message: one, text: 'late' })).rejects.toThrow(
      'no longer in the queue',
    );
  });

  test('Send now interrupts the turn with that message alone, and the queue survives a crash', async () => {
    const { skep, run, chat, prompt, send } = await project(`${WAIT_FOR_RELEASE}; echo 42 > answer.txt`);
    await skep.agentWaits(run);
    await send('later');
    await skep.call('messages.sendNow', { message: await send('now') });
    expect(added(await prompt(2))).toEqual(['now']);
    await until('its delivery', async () => (await chat())[0]!.state === 'done');

    await skep.crashAndRestart();
    expect(added(await prompt(3))).toEqual(['now', 'later']);
    skep.release(run);
    await skep.runReaches(run, 'done');
  });

  test('Stop takes back the queue and is no failure, and a message reopens the run', async () => {
    const { skep, run, chat, send } = await project(
      `if grep -q 'go on' "$SKEP_PROMPT_FILE"; then ! grep -q unwanted "$SKEP_PROMPT_FILE"; ${COMMIT_FIX}; else ${WAIT_FOR_RELEASE}; fi`,
    );
    await skep.agentWaits(run);
    await send('unwanted');
    await skep.call('app.pause', { paused: true });
    await skep.call('messages.sendNow', { message: await send('unwanted too') });
    await skep.call('runs.stop', { run });
    await skep.call('app.pause', { paused: false });
    expect(await chat()).toMatchObject([
      { state: 'withdrawn' },
      { state: 'withdrawn' },
      { text: 'Stopped by you.' },
    ]);
    expect((await skep.call('app.status', {})).summary.runs).toMatchObject({ stopped: 1, failed: 0 });
    await send('go on');
    await skep.runReaches(run, 'done');
  });

  test('comments on lines update the open pull request, and after a merge a message makes a new one', async () => {
    const { skep, repository, run, prompt, send } = await project(
      `if grep -q 'Add notes' "$SKEP_PROMPT_FILE"; then echo hi > notes.txt; elif [ $turn != 3 ]; then echo $((41 + turn)) > answer.txt; fi`,
    );
    await skep.runReaches(run, 'done');
    const lines = [{ path: 'answer.txt', line: 1, code: '42', comment: 'One more' }];
    await skep.call('runs.send', { run, lines });
    expect(await skep.runReaches(run, 'done')).toMatchObject({
      pull: 'me/app#2',
      why: 'Pull request #2 is up to date.',
    });
    expect(await prompt(2)).toContain('On answer.txt, line 1:\n\n    42\n\nOne more');
    await send('Only a question');
    await skep.runReaches(run, 'done');

    const { pull } = await skep.itemReaches(ISSUE, 'ready');
    await skep.call('items.merge', { item: pull!.ref, headSha: pull!.headSha, baseRef: pull!.baseRef });
    expect(readFileSync(join(repository.path, 'answer.txt'), 'utf8')).toBe('43\n');
    await until('the clean-up', async () => !existsSync(skep.workspace(run)) && !(await skep.item(ISSUE)));
    await send('Add notes');
    expect(await skep.runReaches(run, 'done')).toMatchObject({ item: null, pull: 'me/app#3' });
    expect((await skep.call('runs.diff', { run })).files.map(({ path }) => path)).toEqual(['notes.txt']);
  });
});

test('a question outlives a crash in its own turn, and its answer resumes the run', async () => {
  const ask = `skep tool ask_owner '{"question":"Which answer?","options":["42","43"]}'`;
  const { skep, run, chat, prompt } = await project(
    `if [ $turn = 1 ]; then ${ask}; ${ask}; ${WAIT_FOR_RELEASE}; else ${COMMIT_FIX}; fi`,
  );
  await skep.agentWaits(run);
  await skep.crashAndRestart();
  expect((await skep.runReaches(run, 'needs-you')).actions[0]!.id).toBe('answer');
  const [question, ...others] = await chat();
  expect([question, others]).toMatchObject([{ state: 'open', ask: { options: ['42', '43'] } }, []]);
  await skep.call('messages.answer', { message: question!.id, answer: '42' });
  await skep.runReaches(run, 'done');
  expect(await prompt(2)).toContain('Which answer?\n\nThe maintainer says:\n\n42');
  expect(skep.output.match(/Needs you/g)).toHaveLength(1);
  await expect(skep.call('messages.answer', { message: question!.id, answer: '43' })).rejects.toThrow(
    'no longer waits',
  );
});

test('a quiet agent is Stalled, still working, then Recovered; its change and tests show meanwhile', async () => {
  const { skep, run, chat } = await project(
    `echo 42 > answer.txt; echo new > new.txt; echo 'Tests: 1 failed, 2 passed'; ${WAIT_FOR_RELEASE}; while echo busy; do sleep 0.2; done`,
    { settings: { limits: { quiet_time: '3s' } } },
  );
  const stalled = await until('the stall', async () => {
    const row = await skep.run(run);
    return row.pulse.stalled && row.pulse.files && row;
  });
  expect(stalled).toMatchObject({ state: 'working', pulse: { tests: 'failed', files: 2, tokens: null } });
  expect((await skep.call('runs.diff', { run })).files.map(({ path }) => path)).toEqual([
    'answer.txt',
    'new.txt',
  ]);
  await expect(skep.call('runs.edit', { run })).rejects.toThrow();
  skep.release(run);
  await until('the recovery', async () => !(await skep.run(run)).pulse.stalled);
  expect((await chat()).map(({ text }) => text.split(':')[0]).slice(0, 2)).toEqual(['Stalled', 'Recovered']);
  expect(skep.output).toContain('Stalled: The answer is wrong');
});

test('a CLI that is quit mid-turn has not finished, and its sign-in is masked in what it printed', async () => {
  const token = 'dummy-stored-sign-in-0123456789';
  const script = `[ "$1" != --version ] || exit 0; echo half > answer.txt; cat "$CLAUDE_SECURESTORAGE_CONFIG_DIR/.credentials.json"`;
  const { skep } = await localProject('', {
    settings: { backends: { mine: { kind: 'claude', command: ['sh', '-ec', script, 'sh'] } } },
  });
  plant(
    join(skep.home, 'agents/mine/sign-in/.credentials.json'),
    JSON.stringify({ claudeAiOauth: { accessToken: token } }),
  );
  const run = await skep.fix(ISSUE);
  expect(await skep.runReaches(run, 'needs-you')).toMatchObject({
    step: 'agent',
    why: expect.stringContaining('closed before it had finished'),
  });
  const log = JSON.stringify(await skep.call('logs.read', { run }));
  expect(log).toContain('accessToken');
  expect(log).not.toContain(token);
});
