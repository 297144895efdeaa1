import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startGitHub } from '../../support/github/index.ts';
import { shellAgent, Skep, until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

const waiting = (skep: Skep, count: number) =>
  until(`${count} approvals`, async () => {
    const rows = await skep.call('approvals.list', {});
    return rows.length === count && rows;
  }) as ReturnType<typeof skep.call<'approvals.list'>>;

async function githubProject(script: string, more: object) {
  const github = await startGitHub();
  onTestFinished(() => github.stop());
  const repo = await github.createRepo({ files: { 'answer.txt': '41\n' } });
  await repo.openIssue({ title: 'The answer is wrong' });
  const settings = {
    forges: { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN', poll: '1s' } },
    repos: [{ name: repo.name, forge: 'hub', verify: 'true' }],
    ...shellAgent(script),
    ...more,
  };
  const skep = await new Skep(settings, { HUB_TOKEN: github.token }).start();
  return { skep, repo, issue: `${repo.name}#1` };
}

test("an agent's writes wait one by one, and it is told so; the owner's own do not", async () => {
  const script = `for word in one two; do skep tool comment "{\\"body\\":\\"$word\\"}" > "$TMPDIR/reply"; done
    skep tool request_label '{"label":"bug"}'; skep tool file_issue '{"title":"Another","body":"Three"}'
    ${WAIT_FOR_RELEASE}
    skep tool comment '{"body":"two"}' 2> "$TMPDIR/again" || touch "$TMPDIR/refused"; sleep 60`;
  const approvals = ['comment', 'label', 'issue'].map((action) => ({ action }));
  const { skep, repo, issue } = await githubProject(script, { level: 5, approvals });
  const [one, two, label, filed] = await waiting(skep, 4);
  const run = one!.run!;
  await skep.agentWaits(run);
  expect(readFileSync(skep.scratch(run, 'reply'), 'utf8')).toContain("waits for the maintainer's yes");
  expect([one, label, filed]).toMatchObject([
    { action: 'comment', item: issue, text: expect.stringMatching(/^one\n/) },
    { action: 'label', what: 'Add the label "bug"' },
    { action: 'issue', title: 'Another' },
  ]);
  expect((await skep.call('app.status', {})).summary.inbox.kinds.approval).toBe(1);
  await until('the notice', () => skep.output.includes('Needs your yes'));
  expect(skep.output.match(/Needs your yes/g)).toHaveLength(1);

  await skep.call('approvals.reject', { ids: [two!.id] });
  const results = await skep.call('approvals.approve', { ids: [one!.id, two!.id, '999', 'nonsense'] });
  expect(results.map(({ refusal }) => refusal === null)).toEqual([true, false, false, false]);
  await until('the comment', async () => (await repo.comments(1)).length > 0);
  skep.release(run);
  await until('the refusal', () =>
    readFileSync(skep.scratch(run, 'again'), 'utf8').includes('rejected that'),
  );

  await skep.call('items.create', { repo: repo.name, title: 'Mine' });
  expect(await waiting(skep, 2)).toEqual([label, filed]);
  expect(await repo.issues()).toHaveLength(2);
  await skep.call('settings.set', { path: ['approvals'], value: [{ action: 'label' }] });
  await until('the issue', async () => (await repo.issues()).length === 3);
  expect(await waiting(skep, 1)).toEqual([label]);
  expect(await repo.comments(1)).toMatchObject([{ body: expect.stringContaining(one!.text!) }]);
  const { history } = await skep.call('items.get', { item: issue });
  expect(history.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['Allowed Skep to post a comment.', 'Did not allow Skep to post a comment.']),
  );
});

test('pushes wait without a slot and across a crash, until a yes, a no or the end of the rule', async () => {
  // The path that the rule names comes last of many, and is not in the result.
  const script = `for n in $(seq 250); do echo > "$SKEP_ROLE-$$-$n"; done; echo > zz.sql; git add -A; git commit -qm Add
    git rm -q zz.sql; ${COMMIT_FIX}`;
  const settings = { limits: { agents: 1 }, approvals: [{ action: 'push', paths: ['*.sql'] }] };
  const { skep } = await localProject(script, { settings });
  for (const title of ['Second', 'Third']) await skep.call('items.create', { repo: 'me/app', title });
  const runs = [await skep.fix(ISSUE), await skep.fix('me/app#2'), await skep.fix('me/app#3')] as const;
  const rows = await waiting(skep, 3);
  const [first, second] = runs.map((id) => rows.find(({ run }) => run === id)!);
  expect(await skep.item(ISSUE)).toMatchObject({
    stage: 'needs-you',
    why: expect.stringContaining('your yes'),
  });
  await skep.crashAndRestart();

  await skep.call('approvals.approve', { ids: [first!.id] });
  await skep.runReaches(runs[0], 'done');
  expect((await skep.item(ISSUE))!.pull!.headSha).toBe(first!.sha);
  await skep.call('approvals.reject', { ids: [second!.id] });
  expect(await skep.run(runs[1])).toMatchObject({ state: 'stopped', pull: null });
  expect((await skep.run(runs[2])).state).toBe('needs-you');
  await skep.call('settings.set', { path: ['approvals'], value: null });
  await skep.runReaches(runs[2], 'done');
});

test('at level 6 a rejected push is not redone, and a merge asks for its own yes', async () => {
  const script = `if [ "$SKEP_ROLE" = reviewer ]; then skep tool submit_review '{"verdict":"approve","findings":[]}'
    else ${COMMIT_FIX}; fi`;
  const approvals = [{ action: 'push' }, { action: 'merge' }];
  const { skep, repo, issue } = await githubProject(script, { level: 6, approvals });
  const [rejected] = await waiting(skep, 1);
  await skep.call('approvals.reject', { ids: [rejected!.id] });

  await repo.openIssue({ title: 'It is still wrong' });
  const [push] = await waiting(skep, 1);
  await skep.call('approvals.approve', { ids: [push!.id] });
  const [merge] = await waiting(skep, 1);
  expect(merge).toMatchObject({ action: 'merge', sha: push!.sha });
  const stale = merge!.id.replace(merge!.sha!, '0'.repeat(40));
  expect(await skep.call('approvals.approve', { ids: [stale, merge!.id] })).toEqual([
    { id: stale, refusal: expect.stringContaining('no longer waits') },
    { id: merge!.id, refusal: null },
  ]);
  await until('the merge', async () => (await repo.pulls())[0]!.merged);
  expect((await skep.call('runs.list', {})).filter(({ item }) => item === issue)).toMatchObject([
    { state: 'stopped' },
  ]);
});
