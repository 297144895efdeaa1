import { expect, test } from 'vitest';
import { MOST_PARTS } from '../../../engine/ledger/after-merge.ts';
import { until } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

test('level 6 goes on with a partial fix only so many times', async () => {
  const { skep } = await localProject(
    `echo more >> parts.txt; skep tool describe_change '{"title":"A part","summary":"Some.","remaining":"The rest"}'`,
    { repo: { verify: undefined }, settings: { level: 6, limits: { load: 1000 }, review: { auto: 'off' } } },
  );
  const goesOn = [];
  for (let part = 0; part < MOST_PARTS; part++) {
    // The click spares the wait between parts. It is refused if Skep has opened the pull request by then.
    await skep.fix(ISSUE).catch(() => {});
    const { pull, run } = await skep.itemReaches(ISSUE, 'ready');
    await skep.call('items.merge', { item: ISSUE, headSha: pull!.headSha });
    const issue = (await skep.item(ISSUE))!;
    goesOn.push(issue.mover === 'skep' || issue.run !== run);
  }
  expect(goesOn).toEqual([true, true, false]);
});

test('a question about merged work opens no second pull request, and one test covers a batch', async () => {
  const { skep } = await localProject(
    `if [ "$SKEP_ITEM" = ${ISSUE} ]; then echo idea > answer.txt; git stash -q; ${COMMIT_FIX}
     elif [ -n "$SKEP_ITEM" ]; then echo other > other.txt; fi`,
    { repo: { verify: undefined, e2e: 'grep 42 answer.txt && cat other.txt' } },
  );
  const { item: other } = await skep.call('items.create', { repo: 'me/app', title: 'Another' });
  const [run] = await Promise.all([ISSUE, other!].map((item) => skep.fix(item)));
  const ready = await Promise.all([ISSUE, other!].map((item) => skep.itemReaches(item, 'ready')));
  await skep.call('app.pause', { paused: true });
  for (const { pull } of ready) await skep.call('items.merge', { item: pull!.ref, headSha: pull!.headSha });
  await skep.call('app.pause', { paused: false });
  const [first, second] = await until('the test', async () => {
    const rows = await skep.call('deliveries.list', {});
    return rows.every(({ e2e }) => e2e?.state !== 'due') && rows;
  });
  expect(first!.e2e).toMatchObject({ state: 'passed' });
  expect(second!.e2e).toEqual(first!.e2e);

  await skep.call('runs.send', { run: run!, text: 'Why 42?' });
  expect(await skep.runReaches(run!, 'done')).toMatchObject({ why: 'Finished with nothing to change.' });
  expect(await skep.call('items.list', {})).toEqual([]);
});

test('Retry and a message each give a reviewer that has finished another turn', async () => {
  const { skep } = await localProject(`if [ "$SKEP_ROLE" != reviewer ]; then ${COMMIT_FIX}
    elif grep -q 'Look again' "$SKEP_PROMPT_FILE"; then skep tool submit_review '{"verdict":"human"}'
    else skep tool submit_review '{"verdict":"approve"}'; fi`);
  await skep.fix(ISSUE);
  const { pull } = await skep.itemReaches(ISSUE, 'ready');
  const { run } = await skep.call('pulls.review', { item: pull!.ref, headSha: pull!.headSha });
  await skep.runReaches(run, 'done');
  await skep.call('runs.retry', { run });
  await skep.runReaches(run, 'done');
  await skep.call('runs.send', { run, text: 'Look again.' });
  await skep.runReaches(run, 'done');
  const { history } = await skep.call('runs.show', { run });
  expect(history.flatMap(({ text }) => /^Gave the verdict "(\w+)"/.exec(text)?.[1] ?? [])).toEqual([
    'approve',
    'approve',
    'human',
  ]);
});
