import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SkepError } from '../../contract/errors.ts';
import { BUILT_IN_RECIPES, type Recipe } from '../../contract/recipes.ts';
import type { RunServices } from '../services.ts';

/** One of the owner's replaces a built-in one of the same name. */
export async function listRecipes({ ledger, installation }: RunServices): Promise<Recipe[]> {
  const own = ledger.settings.current.recipes;
  const builtIn = Object.entries(BUILT_IN_RECIPES)
    .filter(([id]) => !Object.hasOwn(own, id))
    .map(async ([id, recipe]) => {
      const task = await readFile(join(installation.resources, 'recipes', `${id}.md`), 'utf8');
      return { ...recipe, id, task: task.trim(), builtIn: true };
    });
  const added = Object.entries(own).map(([id, recipe]) => ({
    ...recipe,
    id,
    title: recipe.title ?? id,
    builtIn: false,
  }));
  return [...added, ...(await Promise.all(builtIn))];
}

export async function recipeNamed(services: RunServices, id: string): Promise<Recipe> {
  const recipes = await listRecipes(services);
  const found = recipes.find((recipe) => recipe.id === id);
  if (found) return found;
  throw new SkepError(
    'not-found',
    `There is no recipe "${id}". There are: ${recipes.map((recipe) => recipe.id).join(', ')}.`,
  );
}
