import { hasRight, roleData } from '../contract/levels.ts';
import type { Outcome } from '../contract/recipes.ts';
import type { Role } from '../contract/settings.ts';

const PREFIX = 'survey:';

/** A survey is stored as a recipe, under a name that none of the owner's can have. */
export function surveyRecipe(role: Role): string {
  return `${PREFIX}${role}`;
}

export function surveyingRole(recipe: string | null): Role | null {
  return recipe?.startsWith(PREFIX) ? recipe.slice(PREFIX.length) : null;
}

/** What scanner finds goes through the queue, and a security fault is never published by a survey. */
export function surveyOutcome(role: Role, level: number): Outcome {
  return roleData(role)?.duty === 'survey' && role !== 'sec-check' && hasRight(role, level, 'held')
    ? 'change'
    : 'report';
}
