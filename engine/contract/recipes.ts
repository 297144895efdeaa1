import { z } from 'zod';
import { call, view } from './define.ts';

/** A `change` ends in a pull request. A `report` ends with what the agent says, and pushes nothing. */
export const OUTCOMES = ['change', 'report'] as const;
/** A `review` ends in a verdict on one commit of a pull request, and a `decision` in advice on one item. */
export type Outcome = (typeof OUTCOMES)[number] | 'review' | 'decision';

/** Such a run gets no set-up, none of the owner's files, and a checkout that it cannot write to. */
export function onlyReads(outcome: Outcome): boolean {
  return outcome === 'review' || outcome === 'decision';
}

export interface Recipe {
  id: string;
  title: string;
  about: string;
  task: string;
  outcome: (typeof OUTCOMES)[number];
  builtIn: boolean;
}

/** Their tasks are in resources/recipes. */
export const BUILT_IN_RECIPES: Record<string, Pick<Recipe, 'title' | 'about' | 'outcome'>> = {
  'review-commits': {
    title: 'Review recent commits',
    about: 'Looks for faults in what was committed lately.',
    outcome: 'report',
  },
  security: {
    title: 'Security check',
    about: 'Follows outside input to where it could do harm.',
    outcome: 'report',
  },
  tidy: { title: 'Tidy up', about: 'Removes dead and repeated code from recent commits.', outcome: 'change' },
  'add-tests': {
    title: 'Add missing tests',
    about: 'Tests the most important behaviour that has none.',
    outcome: 'change',
  },
  'check-docs': {
    title: 'Check the docs',
    about: 'Corrects documents that the code has left behind.',
    outcome: 'change',
  },
};

export interface ScheduleRow {
  /** The repository and the recipe. */
  id: string;
  repo: string;
  recipe: string;
  title: string;
  everyMs: number;
  nextAt: number;
  /** What happened when it was last due, in plain words. */
  last: { at: number; result: string; run: string | null } | null;
}

export const recipeCalls = {
  'recipes.list': call<Recipe[]>()('List the recipes', {}),
  'recipes.schedule': call()('Run a recipe on a repository every so often; null ends that', {
    recipe: z.string(),
    repo: z.string(),
    every: z.string().nullable(),
  }),
};

export const recipeViews = {
  schedules: view<ScheduleRow, null>()({}),
};
