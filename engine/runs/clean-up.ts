import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { and, eq, inArray, notExists, or } from 'drizzle-orm';
import { conversationFolder } from '../backends/folders.ts';
import { messageOf } from '../contract/errors.ts';
import { pushedOriginals } from '../git/seal.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { updateRun, type RunEvent } from '../ledger/run-records.ts';
import { items } from '../store/tables/items.ts';
import { runs, type Run, type RunChange } from '../store/tables/runs.ts';
import { Checkout } from '../workspaces/checkout.ts';
import { disarmGit, removeFolder } from '../workspaces/folders.ts';
import { workspacePath } from '../workspaces/run-space.ts';
import { openSpace } from './open-space.ts';
import type { RunServices } from './services.ts';

/** Ended runs whose workspace has not been examined. One stays for as long as its pull request is open. */
export function runsToCleanUp({ db }: Ledger): Run[] {
  const openPull = db
    .select({ id: items.id })
    .from(items)
    .where(and(eq(items.runId, runs.id), eq(items.state, 'open')));
  const ended = or(
    inArray(runs.state, ['failed', 'stopped']),
    and(eq(runs.state, 'done'), notExists(openPull)),
  );
  return db
    .select()
    .from(runs)
    .where(and(eq(runs.workspace, 'present'), ended))
    .all();
}

export async function removeWorkspace(
  { ledger, home, shells }: RunServices,
  run: Run,
  event: RunEvent,
  change: RunChange = {},
): Promise<void> {
  // Stored first: a half-removed workspace must never be resumed in.
  if (run.step !== 'finished') updateRun(ledger, run.id, { ...change, step: 'prepare' });
  await shells.close(run.id);
  // It may have changed backends on the way.
  const backends = await readdir(home.agents).catch(() => []);
  const conversations = backends.map((backend) => conversationFolder(home, backend, run.sessionId));
  await Promise.all(
    [workspacePath(home, run.id), join(home.runs, run.id), ...conversations].map(removeFolder),
  );
  updateRun(ledger, run.id, { workspace: 'none', keptWork: null }, event);
}

async function uniqueWork(services: RunServices, run: Run, signal: AbortSignal): Promise<string | null> {
  if (run.turns === 0 || run.step === 'prepare') return null;
  await services.shells.close(run.id);
  const space = await openSpace(services, run);
  const workspace = new Checkout(space, space.work, services.processes, signal);
  if (!workspace.exists()) return null;
  await disarmGit(space.work.checkout);
  // A branch that was pushed but never got its pull request is still to be finished from here.
  const pushedSha = run.outcome === 'review' ? run.headSha : run.state === 'done' ? run.pushedSha : null;
  const originals = await pushedOriginals(space.mirror, { runId: run.id, baseSha: run.baseSha!, pushedSha });
  return workspace.uniqueWork(run.baseSha!, pushedSha ? [pushedSha, ...originals] : []);
}

/** Removes a workspace only when it is known to hold nothing that exists nowhere else. */
export async function cleanUp(services: RunServices, run: Run, signal: AbortSignal): Promise<void> {
  let keptWork: string | null;
  try {
    keptWork = await uniqueWork(services, run, signal);
    const text = 'Removed the workspace, which held nothing unique.';
    if (keptWork === null) return await removeWorkspace(services, run, { action: 'workspace-removed', text });
  } catch (error) {
    if (signal.aborted) return;
    keptWork = `files that could not be examined or removed (${messageOf(error)})`;
  }
  const event = { action: 'workspace-kept', text: `Kept the workspace, which holds ${keptWork}.` };
  updateRun(services.ledger, run.id, { workspace: 'kept', keptWork }, event);
}
