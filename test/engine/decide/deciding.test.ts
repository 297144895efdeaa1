import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { until, WAIT_FOR_RELEASE, type Skep } from '../../support/skep.ts';
import { APPROVE, authorAndReviewer, projectsOn } from '../merge/forges.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

const preview = (skep: Skep, item = ISSUE) => skep.call('decide.preview', { item });
const promptOf = (skep: Skep, run: string) => readFileSync(join(skep.home, 'runs', run, 'prompt.md'), 'utf8');
const historyOf = async (skep: Skep, item = ISSUE) =>
  (await skep.call('items.get', { item })).history.map(({ text }) => text).join('\n');
const reports = async (skep: Skep) =>
  (await skep.call('inbox.list', {})).filter(({ title }) => title.includes('no effect'));
const submit = (answer: object) => `skep tool submit_decision '${JSON.stringify(answer)}'`;

async function settle(skep: Skep, item: string, rule: string) {
  const shown = await preview(skep, item);
  expect(shown).toMatchObject({ state: 'proposed', rule });
  await skep.call('decide.apply', { item, token: shown.token! });
  return shown;
}

async function advised(skep: Skep, item: string) {
  const { run, state } = await preview(skep, item);
  expect(state).toBe('thinking');
  await until('the model', async () => (await skep.run(run!)).endedAt);
  return preview(skep, item);
}

describe.skipIf(process.platform === 'win32')('on the local forge', () => {
  test('a retry is only what was previewed, is reported when it has no effect, and is not made twice', async () => {
    const { skep } = await localProject('exit 3', { settings: { decide: { deadline: '1s' } } });
    await expect(preview(skep, 'me/app#9')).rejects.toThrow('has no issue or pull request #9');
    expect(await preview(skep)).toMatchObject({ state: 'left', would: 'Do nothing.' });
    const run = await skep.fix(ISSUE);
    await skep.runReaches(run, 'failed');
    await until('the clean-up', async () => (await historyOf(skep)).includes('Removed the workspace'));

    const before = await historyOf(skep);
    const stale = await preview(skep);
    expect(stale).toMatchObject({
      would: 'Send the run for #1 back to work.',
      message: expect.stringMatching(/exited with code 3.*Find the cause first/),
      next: 'The run delivers its change within 1 second, or Skep tells you.',
    });
    expect(await historyOf(skep)).toBe(before);
    await skep.call('items.label', { item: ISSUE, label: 'bug', on: true });
    await expect(skep.call('decide.apply', { item: ISSUE, token: stale.token! })).rejects.toThrow(
      'has changed',
    );
    expect((await skep.run(run)).state).toBe('failed');

    await skep.call('app.pause', { paused: true });
    const { token } = await preview(skep);
    const clicks = await Promise.allSettled(
      [1, 2].map(() => skep.call('decide.apply', { item: ISSUE, token: token! })),
    );
    expect(clicks.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect((await historyOf(skep)).match(/Delegated: .*by the rule "failed"/g)).toHaveLength(1);

    await skep.crashAndRestart();
    const report = await until('the report', async () => (await reports(skep))[0]);
    expect(report!.why).toMatch(
      /^Skep decided to send the run for #1 back to work, but that has not taken effect/,
    );
    expect(await preview(skep)).toMatchObject({
      state: 'ineffective',
      token: null,
      why: expect.stringMatching(/paused/i),
    });

    await skep.call('app.pause', { paused: false });
    await skep.runReaches(run, 'failed');
    expect(await reports(skep)).toEqual([]);
    expect(await preview(skep)).toMatchObject({
      state: 'left',
      why: 'Skep has tried what its rules advise, and asking a model is switched off.',
    });
  });

  test('it lets an agent choose, and sends a doubtful commit back, but leaves access and a push to the owner', async () => {
    const asks = (question: string) =>
      `skep tool ask_owner '${JSON.stringify({ question, options: ['A', 'B'] })}'`;
    const { skep } = await localProject(`case $SKEP_ITEM in
      *1) if grep -q 'easiest to undo' "$SKEP_PROMPT_FILE"; then ${COMMIT_FIX}; else ${asks('Which name?')}; fi;;
      *2) ${asks('Which API key may I use?')};;
      *3) mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml;;
      *4) if grep -q 'were not pushed' "$SKEP_PROMPT_FILE"; then git commit -q --amend -m Tidy
          else echo > a.txt; git add -A; git commit -qm 'Fixes #2'; fi;;
    esac`);
    for (const title of ['Two', 'Three', 'Four']) await skep.call('items.create', { repo: 'me/app', title });
    const runs = [];
    for (const number of [1, 2, 3, 4]) runs.push(await skep.fix(`me/app#${number}`));
    for (const run of runs) await skep.runReaches(run, 'needs-you');

    expect(await preview(skep, 'me/app#2')).toMatchObject({ state: 'left', rule: 'rail-permission' });
    expect(await preview(skep, 'me/app#3')).toMatchObject({ state: 'left', rule: 'rail-push' });
    await skep.call('app.pause', { paused: true });
    await settle(skep, ISSUE, 'choice');
    expect(await preview(skep)).toMatchObject({
      state: 'decided',
      note: expect.stringContaining('already decided'),
    });
    await settle(skep, 'me/app#4', 'concerns');
    await skep.call('app.pause', { paused: false });
    for (const item of [ISSUE, 'me/app#4']) await skep.itemReaches(item, 'ready');
    expect(await preview(skep)).toMatchObject({ rule: 'unreviewed' });
    expect(await reports(skep)).toEqual([]);
  });
});

describe.skipIf(process.platform === 'win32')('on the GitHub stand-in', () => {
  const project = projectsOn('github');

  test("it closes a duplicate and a finished epic, but not over a fresh hold or for an outsider's copy", async () => {
    const { repo, skep, ref } = await project('true', { settings: { level: 2 } });
    const title = 'The export loses its header';
    await repo.openIssue({ title, as: 'outsider' });
    await repo.openIssue({ title });
    await repo.openIssue({ title: `${title.toUpperCase()}!`, as: 'outsider' });
    await repo.openIssue({ title, as: 'outsider' });
    const part = await repo.openIssue({ title: 'A part' });
    const epic = await repo.openIssue({ title: 'Epic: all of it', body: `- #${part}` });
    await repo.close(part);
    await skep.start();
    await skep.itemReaches(ref(epic), 'epic');

    expect(await preview(skep, ref(1))).toMatchObject({ state: 'left', rule: 'rail-outsider' });
    expect((await settle(skep, ref(3), 'duplicate')).would).toBe('Close #3 as a duplicate of #2.');
    await settle(skep, ref(epic), 'finished-epic');
    const { token } = await preview(skep, ref(4));
    await repo.label(4, 'hold');
    await expect(skep.call('decide.apply', { item: ref(4), token: token! })).rejects.toThrow('has changed');
    const states = await Promise.all(
      [1, 2, 3, 4, epic].map(async (one) => (await repo.api('GET', `/issues/${one}`)).state),
    );
    expect(states).toEqual(['open', 'open', 'closed', 'open', 'closed']);
  });

  test('it takes a pull request through red, behind and review, and stops at the merge', async () => {
    const author = 'echo x >> turns.txt; git add -A; git commit -qm Turn';
    const { repo, skep, ref } = await project(authorAndReviewer(author, APPROVE), { settings: { level: 2 } });
    await repo.openIssue({ title: 'The answer is wrong' });
    await skep.start();
    await skep.fix(ref(1));
    const { pull } = await skep.itemReaches(ref(1), 'ready');
    const comesTo = (stage: string, notAt?: string) =>
      until(stage, async () => {
        const item = await skep.call('items.get', { item: pull!.ref });
        if (item.stage === stage && item.pull!.headSha !== notAt) return item.pull!.headSha;
        throw new Error(`It is ${item.stage}: ${item.why}`);
      });

    await repo.checkRun(pull!.headSha, 'build', 'failure');
    await comesTo('checks-failed');
    await settle(skep, ref(1), 'red');
    const mended = await comesTo('ready', pull!.headSha);

    await repo.protect({ checks: ['build'], strict: true });
    await repo.commit('main', { 'news.txt': 'news\n' });
    await repo.checkRun(mended!, 'build', 'success');
    await comesTo('behind');
    await settle(skep, pull!.ref, 'behind');
    await repo.checkRun((await comesTo('checking', mended))!, 'build', 'success');
    await comesTo('ready');

    await settle(skep, ref(1), 'unreviewed');
    await until('the verdict', async () => (await skep.item(ref(1)))!.why.includes('The review approves'));
    const { why, rule } = await preview(skep, ref(1));
    expect(rule).toBe('rail-merge');
    expect((await skep.item(ref(1)))!.actions).toContainEqual({
      id: 'decide',
      label: 'Let Skep decide',
      disabled: why,
    });

    await repo.close(1);
    await comesTo('needs-you');
    await settle(skep, pull!.ref, 'issue-closed');
    expect(await repo.pulls()).toMatchObject([{ state: 'closed', merged: false }]);
    expect(await reports(skep)).toEqual([]);
  });

  test('a model reads only trusted text, writes nothing, and is held to its moves', async () => {
    const model = `touch written 2>/dev/null && exit 1
      skep tool file_issue '{"title":"Hello","body":"Hello"}' && exit 1
      skep tool ask_owner '{"question":"Well?"}' && exit 1
      case $(cat "$SKEP_PROMPT_FILE") in
        *ANSWERABLE*) ${submit({ move: 'answer', why: 'The README says so.', message: 'Use forty-two.' })};;
        *RECKLESS*) ${submit({ move: 'merge', why: 'Why not?' })} && exit 1;;
        *UNDIRECTED*) ${submit({ move: 'direct', why: 'It is the smaller change.', message: 'Keep the old name.' })};;
        *SLOW*) ${WAIT_FOR_RELEASE};;
      esac; exit 0`;
    const author = `if grep -q forty-two "$SKEP_PROMPT_FILE"; then ${COMMIT_FIX}
      else skep tool report_blocker '{"reason":"What is the answer?"}'; fi`;
    const { repo, skep, ref } = await project(
      `if [ "$SKEP_ROLE" = adjudicator ]; then ${model}; else ${author}; fi`,
      {
        settings: { level: 2 },
      },
    );
    for (const title of ['ANSWERABLE', 'RECKLESS', 'UNDIRECTED', 'SLOW', 'Silent'])
      await repo.openIssue({ title });
    await repo.comment(1, 'Words of a writer');
    await repo.comment(1, 'Words of a stranger', 'outsider');
    await skep.start();
    await skep.runReaches(await skep.fix(ref(1)), 'needs-you');
    for (const number of [2, 3, 4, 5]) await skep.call('items.needsHuman', { item: ref(number), on: true });

    expect(await preview(skep, ref(1))).toMatchObject({ state: 'left', rule: 'model-off', run: null });
    await skep.call('settings.set', { path: ['decide', 'model'], value: true });
    expect(await skep.call('decide.preview', { item: ref(1), ask: false })).toMatchObject({
      state: 'unasked',
    });
    const [first, second] = await Promise.all([preview(skep, ref(1)), preview(skep, ref(1))]);
    expect(first.run).toBe(second.run);
    await skep.runReaches(first.run!, 'done');
    const { task } = await skep.call('runs.show', { run: first.run! });
    expect(task).toMatch(/Words of a writer.*What is the answer\?/s);
    expect(task).not.toContain('stranger');
    expect(await settle(skep, ref(1), 'model')).toMatchObject({
      why: 'The README says so.',
      message: expect.stringMatching(/^Use forty-two\.\n\n_Decided by Skep/),
    });
    const { run } = await skep.itemReaches(ref(1), 'ready');
    expect(promptOf(skep, run!)).toContain('Decided by Skep');

    expect(await advised(skep, ref(2))).toMatchObject({
      state: 'left',
      token: null,
      note: `The model's answer was dropped: "merge" is not a move that Skep may make here.`,
    });
    await advised(skep, ref(3));
    await settle(skep, ref(3), 'model');
    expect(await historyOf(skep, ref(3))).toContain('Keep the old name.');
    await skep.itemReaches(ref(3), 'actionable');

    const slow = (await preview(skep, ref(4))).run!;
    await skep.agentWaits(slow);
    await skep.call('items.hold', { item: ref(4) });
    expect((await skep.runReaches(slow, 'stopped')).why).toContain('has changed');
    expect((await advised(skep, ref(5))).why).toBe('No rule fits, and the model gave no answer.');
  });
});
