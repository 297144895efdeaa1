import { actionRoutes } from './actions.ts';
import { appRoutes } from './apps.ts';
import { commitRoutes } from './commits.ts';
import { issueRoutes } from './issues.ts';
import { pullRoutes } from './pulls.ts';
import { repoRoutes } from './repos.ts';

/** The first that matches answers. After adding one, run openapi/make-subset.ts. */
export const ROUTES = [
  ...issueRoutes,
  ...pullRoutes,
  ...commitRoutes,
  ...repoRoutes,
  ...appRoutes,
  ...actionRoutes,
];
