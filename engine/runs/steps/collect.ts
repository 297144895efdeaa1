import { withoutClosing } from '../../contract/references.ts';
import type { RunContext } from '../run-context.ts';

/** Looks at git to see what the agent did. What it said, and how it exited, prove nothing. */
export async function collect(context: RunContext): Promise<void> {
  const { run, workspace, space } = context;
  const baseSha = run.baseSha!;
  context.narrate('Collecting the change.');
  await workspace.commitLeftovers(withoutClosing(run.description?.title ?? run.title).replaceAll('\0', ''));
  const headSha = await workspace.exportCommits(baseSha, `refs/runs/${run.id}`);
  if (headSha === null || (await space.mirror.sameTree(baseSha, headSha))) {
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
  context.update({ headSha, concerns: [], step: 'verify' });
}
