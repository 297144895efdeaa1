import { someNames } from '../../git/merge.ts';
import { pushedOriginals } from '../../git/seal.ts';
import { pullsOfRun } from '../../ledger/lookup.ts';
import { fetchHead } from '../../remotes/inspect-head.ts';
import { readBase } from '../../remotes/read-base.ts';
import type { Item } from '../../store/tables/items.ts';
import { addFollowUp } from '../queue.ts';
import type { RunContext } from '../run-context.ts';

async function mergeIn(context: RunContext, sha: string, what: string): Promise<void> {
  const conflicts = await context.workspace.merge(sha, `Merge ${what}`);
  const note =
    conflicts.length === 0
      ? `Skep has merged ${what} into your branch.`
      : `Skep has begun to merge ${what} into your branch, and it conflicts in ${someNames(conflicts)}. Resolve that, keeping what both sides meant, and commit. Do not rebase or abort.`;
  context.signal.throwIfAborted();
  addFollowUp(context.ledger, context.run.id, note);
}

/** Skep never forces a push, so the next one has to follow from whatever the branch has gained on the forge. */
async function followBranch(context: RunContext, { number, pull }: Item): Promise<void> {
  const { run, workspace, space, remote } = context;
  const { headSha, baseRef } = pull!;
  await context.untilAborted(fetchHead(remote, number, headSha));
  if (await space.mirror.isAncestor(headSha, run.pushedSha!)) return;
  const { sha: tip } = await context.untilAborted(readBase(context.ledger, remote, baseRef));
  const originals = await pushedOriginals(space.mirror, {
    runId: run.id,
    baseSha: run.baseSha!,
    pushedSha: run.pushedSha,
  });
  if (await workspace.uniqueWork(run.baseSha!, [run.pushedSha!, headSha, ...originals]))
    await mergeIn(context, headSha, `the new commits of #${number}`);
  else await workspace.git(['checkout', '--quiet', '-B', run.branch, headSha]);
  const baseSha = (await space.mirror.mergeBase(tip, headSha)) ?? run.baseSha;
  context.update({ pushedSha: headSha, headSha, baseSha, repairedSha: run.repairedSha && headSha });
}

async function takeBase(context: RunContext, baseRef: string): Promise<void> {
  const { sha } = await context.untilAborted(readBase(context.ledger, context.remote, baseRef));
  // Stored first, so that a crash in the merge cannot leave the base's commits to be taken for the run's own.
  context.update({ baseSha: sha });
  if (Number(await context.workspace.git(['rev-list', '--count', `HEAD..${sha}`])) > 0)
    await mergeIn(context, sha, baseRef);
  context.update({ wantsBase: false });
}

/** Before a turn on an open pull request. A merge that an earlier turn left unfinished is the agent's to finish first. */
export async function catchUp(context: RunContext): Promise<void> {
  const { id, branch, pushedSha } = context.run;
  const open = pullsOfRun(context.ledger, id).findLast(
    ({ state, pull }) => state === 'open' && pull?.headRef === branch,
  );
  if (!open || pushedSha === null) return;
  if (open.pull!.headSha !== pushedSha && !context.workspace.isMerging()) await followBranch(context, open);
  if (context.run.wantsBase && !context.workspace.isMerging()) await takeBase(context, open.pull!.baseRef);
}

/** Git names the commit that it was merging in each marker, which tells these from a file that is about conflicts. */
export async function unresolvedFile({ run, space }: RunContext, headSha: string): Promise<string | null> {
  if (run.pushedSha === null) return null;
  const markers = [run.baseSha, run.pushedSha].flatMap((sha) => ['-e', `>>>>>>> ${sha}`]);
  const { stdout } = await space.mirror.read(['grep', '-lzIF', ...markers, headSha], { expect: [1] });
  return stdout.split('\0')[0]!.slice(headSha.length + 1) || null;
}
