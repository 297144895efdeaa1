import { onlyReads } from '../contract/recipes.ts';
import { PRACTICE_BACKEND } from '../contract/settings.ts';
import { findRepoSettings, repoById } from '../ledger/lookup.ts';
import type { Repo } from '../store/tables/repos.ts';
import type { Run } from '../store/tables/runs.ts';
import { RunSpace } from '../workspaces/run-space.ts';
import { requireSandbox, surroundings } from '../workspaces/surroundings.ts';
import type { RunServices } from './services.ts';

/** Throws when confinement is needed and cannot be had: nothing falls back to running unconfined. */
export async function mustConfine(
  { ledger, processes, home }: RunServices,
  repo: Repo,
  backend: string,
): Promise<boolean> {
  if (ledger.settings.current.confinement === 'off') return false;
  const sandbox = await processes.sandboxStatus();
  if (!sandbox.available && backend === PRACTICE_BACKEND && repo.location === home.sample) return false;
  requireSandbox(sandbox);
  return true;
}

export async function openSpace(services: RunServices, run: Run): Promise<RunSpace> {
  const { ledger, home } = services;
  const repo = repoById(ledger, run.repoId);
  const [ownerEnv, shims, confined] = await Promise.all([
    services.ownerEnv(),
    services.shims(),
    mustConfine(services, repo, run.backend),
  ]);
  return new RunSpace({
    home,
    runId: run.id,
    // A reviewer may run an outsider's code.
    cacheName: onlyReads(run.outcome) ? `${repo.id}-review` : String(repo.id),
    mirror: services.remotes.mirrorOf(repo),
    binFolders: repo.location === home.sample ? [shims.skep, shims.node] : [shims.skep],
    ...(await surroundings(ownerEnv, confined, () => findRepoSettings(ledger, repo))),
  });
}
