import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LONG } from '../../support/tiers.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

const COUNT_TURN = 'echo turn >> "$TMPDIR/turns"';
const turnsIn = (path: string) => readFileSync(path, 'utf8').trim().split('\n').length;

test('a failure goes back to the agent with its output', async () => {
  const verify = 'grep -q \'^[0-9]*$\' answer.txt || { echo "not a number: $(cat answer.txt)"; exit 1; }';
  const script = `if grep -q "not a number: forty-two" "$SKEP_PROMPT_FILE"; then ${COMMIT_FIX}; else echo forty-two > answer.txt; fi`;
  const { skep } = await localProject(script, { repo: { verify } });
  await skep.runReaches(await skep.fix(ISSUE), 'done');
  expect((await skep.call('items.get', { item: ISSUE })).verification).toMatchObject({ result: 'passed' });
});

test('it goes back a bounded number of times, and then nothing is pushed (F14)', LONG, async () => {
  const { skep } = await localProject(`${COUNT_TURN}; echo wrong > answer.txt`);
  const run = await skep.fix(ISSUE);
  expect((await skep.runReaches(run, 'failed')).why).toContain('fails after 3 tries');
  expect(turnsIn(skep.scratch(run, 'turns'))).toBe(3);
  expect(await skep.call('items.list', {})).toHaveLength(1);
});

test('it sees only the commit, not ignored files or the home that the agent used', async () => {
  const verify = 'grep -q 41 answer.txt || test -e built || test -e "$HOME/built"';
  const script = `echo built > .gitignore; touch built "$HOME/built"; ${COMMIT_FIX}`;
  const { skep } = await localProject(script, {
    repo: { verify },
    settings: { limits: { verify_retries: 0 } },
  });
  expect((await skep.runReaches(await skep.fix(ISSUE), 'failed')).why).toContain('Nothing was pushed');
});

test('a failure that the base shares goes to the owner, not the agent', LONG, async () => {
  const { skep } = await localProject(`${COUNT_TURN}; ${COMMIT_FIX}`, { repo: { verify: 'exit 1' } });
  const run = await skep.fix(ISSUE);
  expect((await skep.runReaches(run, 'needs-you')).why).toContain(
    'fails on this change, and on main without it',
  );
  expect(turnsIn(skep.scratch(run, 'turns'))).toBe(1);
  await skep.call('runs.approve', { run, headSha: (await skep.call('runs.diff', { run })).headSha });
  expect((await skep.itemReaches(ISSUE, 'ready')).why).toContain('The verify command failed');
});

test('no verify command is a recorded skip', async () => {
  const { skep } = await localProject(COMMIT_FIX, { repo: { verify: null } });
  await skep.fix(ISSUE);
  expect((await skep.itemReaches(ISSUE, 'ready')).why).toBe('Not verified: there is no verify command.');
  expect((await skep.call('items.get', { item: ISSUE })).verification).toMatchObject({ result: 'skipped' });
});

test('a command that hangs is stopped at the time limit, and is a failure', async () => {
  const settings = { limits: { command_time: '1s' } };
  const { skep } = await localProject(COMMIT_FIX, { repo: { setup: 'sleep 600' }, settings });
  expect((await skep.runReaches(await skep.fix(ISSUE), 'failed')).why).toContain(
    'set-up command `sleep 600` failed',
  );
});
