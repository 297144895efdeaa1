import { findCopiedFile } from '../../git/copied-files.ts';
import { sealCommits } from '../../git/seal.ts';
import { pullsOfRun } from '../../ledger/lookup.ts';
import { sealOf, titleFor } from '../conventions.ts';
import {
  adoptedCommitsNote,
  copiedFileNote,
  nestedRepositoryNote,
  rewrittenNote,
  unresolvedNote,
} from '../prompt.ts';
import type { RunContext } from '../run-context.ts';
import { sendBack } from '../send-back.ts';
import { mayLeaveUnchanged } from '../turn/result.ts';
import { unresolvedFile } from './catch-up.ts';

/** Looks at git to see what the agent did. What it said, and how it exited, prove nothing. */
export async function collect(context: RunContext): Promise<void> {
  const { run, workspace, space } = context;
  const baseSha = run.baseSha!;
  context.narrate('Collecting the change.');
  await workspace.commitLeftovers(titleFor(context, run.description?.title ?? run.title));
  const headSha = await workspace.exportCommits(baseSha, `refs/runs/${run.id}`);
  if (headSha === null || (await space.mirror.sameTree(baseSha, headSha))) {
    if (mayLeaveUnchanged(context))
      return context.end('done', 'Finished with nothing to change.', { step: 'finished', headSha: null });
    return context.end('failed', 'The agent finished without changing anything.', {
      step: 'agent',
      headSha: null,
    });
  }
  if ((await space.mirror.mergeBase(baseSha, headSha)) === null) {
    return context.end('failed', `The agent's commits share no history with ${run.baseBranch}.`, {
      step: 'agent',
    });
  }
  if (run.adoptedSha && !(await space.mirror.isAncestor(run.adoptedSha, headSha)))
    return sendBack(context, "The contributor's commits were rewritten", adoptedCommitsNote(run.adoptedSha));
  const declared = (await space.mirror.readFile(headSha, '.gitmodules')) ?? '';
  const nested = (await workspace.nestedRepositories(baseSha)).find(
    (path) => !declared.includes(`= ${path}\n`),
  );
  if (nested)
    return sendBack(
      context,
      `The files in ${nested} are missing from the commit`,
      nestedRepositoryNote(nested),
    );
  const unresolved = await unresolvedFile(context, headSha);
  if (unresolved) return sendBack(context, `${unresolved} still has a conflict`, unresolvedNote(unresolved));
  // Not a concern, which the owner could approve: the commit never becomes the run's head.
  const copied = await findCopiedFile(space.mirror, baseSha, headSha, await space.copies());
  if (copied)
    return sendBack(context, `A commit holds ${copied}, which is never pushed`, copiedFileNote(copied));
  await handIn(context, headSha);
}

/** Signs before the verification, so that the commit which is verified is the one which is pushed. */
async function handIn(context: RunContext, writtenSha: string): Promise<void> {
  const { run, space } = context;
  const seal = await sealOf(context);
  if (seal?.signing) context.narrate('Signing the commits.');
  const series = {
    runId: run.id,
    baseSha: run.baseSha!,
    pushedSha: run.pushedSha,
    adoptedSha: run.adoptedSha,
    isPartial: Boolean(run.description?.remaining),
  };
  const headSha = await context.untilAborted(sealCommits(space.mirror, series, writtenSha, seal));
  // A question about merged work, in a workspace that was kept, must not open the same change again.
  if (
    pullsOfRun(context.ledger, run.id).some(
      ({ state, pull }) => state === 'merged' && [headSha, writtenSha].includes(pull!.headSha),
    )
  )
    return context.end('done', 'Finished with nothing to change.', { step: 'finished', headSha: null });
  // Skep never forces a push, so work that no longer follows from what it pushed takes a new branch.
  const diverged = run.pushedSha !== null && !(await space.mirror.isAncestor(run.pushedSha, headSha));
  if (diverged && run.repairs > 0)
    return sendBack(
      context,
      'Commits that are in the pull request were rewritten',
      rewrittenNote(run.pushedSha!),
    );
  const branch = diverged ? { branch: `${run.branch}-${headSha.slice(0, 4)}`, pushedSha: null } : {};
  context.update({ ...branch, headSha, concerns: [], step: headSha === run.pushedSha ? 'open' : 'verify' });
}
