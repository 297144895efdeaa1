import { randomUUID } from 'node:crypto';
import pRetry from 'p-retry';
import { SkepError } from '../../contract/errors.ts';
import { onlyReads } from '../../contract/recipes.ts';
import { itemById } from '../../ledger/lookup.ts';
import { readCopies, recordCopies } from '../../workspaces/copies.ts';
import { removeFolder } from '../../workspaces/folders.ts';
import { commitIdentity, FALLBACK_IDENTITY } from '../../workspaces/identity.ts';
import { startFolder } from '../../workspaces/workdir.ts';
import { runCommand } from '../attempts.ts';
import { claimObstacle } from '../claim.ts';
import type { RunContext } from '../run-context.ts';
import { restoreInstructions, reviewBase } from './review.ts';

async function readForge({
  remote,
  run,
  ledger,
}: RunContext): Promise<{ baseBranch: string; baseSha: string }> {
  const { defaultBranch, canPush, viewer } = await remote.describe();
  if (!canPush && run.outcome === 'change')
    throw new SkepError(
      'refused',
      `${viewer} may not push to this repository. Use a token with write access.`,
    );
  const item = run.itemId === null ? null : itemById(ledger, run.itemId);
  if (run.outcome === 'review') {
    const [tip] = await Promise.all([remote.forge.fetchBranch(run.baseBranch!), remote.refresh(item!)]);
    return { baseBranch: run.baseBranch!, baseSha: await reviewBase(remote.mirror, run, tip) };
  }
  const [baseSha] = await Promise.all([
    remote.forge.fetchBranch(defaultBranch),
    item && remote.sync(),
    item && remote.refresh(item),
    item && remote.refreshComments(item),
  ]);
  return { baseBranch: defaultBranch, baseSha };
}

/** Reads the issue again, since the click may have been on old news, and makes the workspace. */
export async function prepare(context: RunContext): Promise<void> {
  const { ledger, space, signal } = context;
  context.narrate('Making a workspace.');
  const latest = await pRetry(() => context.untilAborted(readForge(context)), {
    retries: 4,
    signal,
    shouldRetry: ({ error }) => error instanceof SkepError && error.code === 'unavailable',
  });
  const { headSha, baseSha, baseBranch, branch } = context.run;
  const obstacle = claimObstacle(ledger, context.run);
  if (obstacle) return context.end('stopped', `Not started. ${obstacle}`);

  const { repoSettings } = context;
  const { outcome } = context.run;
  const copies = onlyReads(outcome) ? [] : await readCopies(repoSettings.copy);
  // Commits from a workspace that has since gone are still in the mirror.
  const base = headSha && baseSha ? { baseSha, baseBranch } : latest;
  context.update({ ...base, workspace: 'present', keptWork: null, turns: 0, sessionId: randomUUID() });
  await removeFolder(space.folder);
  await space.writeGitConfig((await commitIdentity(repoSettings)) ?? FALLBACK_IDENTITY);
  await recordCopies(space.copiesFile, copies);
  await context.workspace.ignore(copies.map(({ path }) => path));
  await context.workspace.create(branch, headSha ?? base.baseSha, copies);
  if (outcome === 'review') await restoreInstructions(context);
  await startFolder(space.work.checkout, repoSettings.workdir);
  context.update({ step: onlyReads(outcome) ? 'agent' : 'setup' });
}

export async function setUp(context: RunContext): Promise<void> {
  const { setup } = context.repoSettings;
  if (setup) {
    context.narrate(`Setting up with \`${setup}\`.`);
    const { code } = await runCommand(context, 'setup', context.space.work, setup);
    if (code !== 0)
      return context.end(
        'failed',
        `The set-up command \`${setup}\` failed with exit code ${code}. Its output is in the terminal.`,
      );
    await context.workspace.setAsideSetupOutput();
  }
  context.update({ step: context.run.readyMade ? 'collect' : 'agent' });
}
