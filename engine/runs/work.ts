import { SkepError } from '../contract/errors.ts';
import type { CheckedInput } from '../contract/index.ts';
import { FALLBACK_ROLE } from '../contract/levels.ts';
import type { Recipe } from '../contract/recipes.ts';
import type { Role } from '../contract/settings.ts';
import { requireRole } from '../config/role-prompt.ts';
import { findRepoSettings, repoById, repoNamed } from '../ledger/lookup.ts';
import { itemNamed } from '../remotes/find-item.ts';
import type { Item } from '../store/tables/items.ts';
import type { Repo } from '../store/tables/repos.ts';
import { recipeNamed } from './recipes/catalog.ts';
import type { RunServices } from './services.ts';

/** What a run is to do, and who does it. */
export interface Work {
  repo: Repo;
  issue: Item | null;
  recipe: Recipe | null;
  /** The owner's own words. */
  request: string | null;
  role: Role;
  backend: string;
  backendPinned: boolean;
  model: string | null;
}

export async function resolveWork(
  services: RunServices,
  asked: CheckedInput<'runs.preflight'>,
): Promise<Work> {
  const { ledger, remotes, backends } = services;
  if (asked.item && asked.recipe) throw new SkepError('invalid', 'Give an issue or a recipe, not both.');
  const issue = asked.item ? (await itemNamed(ledger, remotes, asked.item)).item : null;
  if (!issue && !asked.repo) throw new SkepError('invalid', 'Name a repository.');
  const repo = issue ? repoById(ledger, issue.repoId) : repoNamed(ledger, asked.repo!);
  const role = asked.role ?? FALLBACK_ROLE;
  requireRole(ledger.settings.current, role);
  return {
    repo,
    issue,
    recipe: asked.recipe ? await recipeNamed(services, asked.recipe) : null,
    request: asked.task || null,
    role,
    backend: backends.assign(role, findRepoSettings(ledger, repo), asked.backend).id,
    backendPinned: asked.backend !== undefined,
    model: asked.model ?? null,
  };
}
