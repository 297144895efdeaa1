import { LIVE_STATES } from '../../contract/runs.ts';
import { pullsOfRun } from '../../ledger/lookup.ts';
import { lastRunOf } from '../../ledger/run-records.ts';
import type { Repo } from '../../store/tables/repos.ts';
import type { RunServices } from '../services.ts';

/** Why running the recipe now would only repeat its last run. */
export async function recipeSkip(
  { ledger, remotes }: RunServices,
  repo: Repo,
  recipe: string,
): Promise<string | null> {
  const last = lastRunOf(ledger, repo.id, recipe, ['done', 'failed', 'stopped']);
  const open = last && pullsOfRun(ledger, last.id).find(({ state }) => state === 'open');
  if (open) return `Its last pull request, #${open.number}, is still open.`;
  const remote = remotes.of(repo);
  const isUnchanged =
    last &&
    last.turns > 0 &&
    last.baseSha === (await remote.forge.fetchBranch((await remote.describe()).defaultBranch));
  if (lastRunOf(ledger, repo.id, recipe, LIVE_STATES)) return 'Its last run has not ended.';
  if (!isUnchanged) return null;
  return `There are no new commits since ${last.state === 'done' ? 'it last ran' : `its last run, which ${last.state === 'failed' ? 'failed' : 'was stopped'}`}.`;
}
