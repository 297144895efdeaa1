import { and, desc, eq, inArray } from 'drizzle-orm';
import type { Recipe } from '../../contract/recipes.ts';
import { LIVE_STATES, type RunState } from '../../contract/runs.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { pullsOfRun } from '../../ledger/lookup.ts';
import type { Repo } from '../../store/tables/repos.ts';
import { runs, type Run } from '../../store/tables/runs.ts';
import type { RunServices } from '../services.ts';

export function lastRunOf(
  { db }: Ledger,
  repoId: number,
  recipe: string,
  states: readonly RunState[],
): Run | undefined {
  return db
    .select()
    .from(runs)
    .where(and(eq(runs.repoId, repoId), eq(runs.recipe, recipe), inArray(runs.state, states)))
    .orderBy(desc(runs.createdAt))
    .get();
}

/** Why running the recipe now would only repeat its last run. */
export async function recipeSkip(
  { ledger, remotes }: RunServices,
  repo: Repo,
  recipe: Recipe,
): Promise<string | null> {
  const last = lastRunOf(ledger, repo.id, recipe.id, ['done', 'failed', 'stopped']);
  const open = last && pullsOfRun(ledger, last.id).find(({ state }) => state === 'open');
  if (open) return `Its last pull request, #${open.number}, is still open.`;
  const remote = remotes.of(repo);
  const isUnchanged =
    last &&
    last.turns > 0 &&
    last.baseSha === (await remote.forge.fetchBranch((await remote.describe()).defaultBranch));
  if (lastRunOf(ledger, repo.id, recipe.id, LIVE_STATES)) return 'Its last run has not ended.';
  return isUnchanged ? 'There are no new commits since it last ran.' : null;
}
