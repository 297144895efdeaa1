import { and, eq, isNotNull, or, sql } from 'drizzle-orm';
import { uniqBy } from 'es-toolkit';
import type { Ledger } from '../ledger/ledger.ts';
import { standings } from '../store/tables/items.ts';
import { bases, heads } from '../store/tables/merging.ts';
import { repos } from '../store/tables/repos.ts';
import type { Need } from './need.ts';

/** A base that is red holds up every merge, and no agent has been given that to mend. */
export function trainNeeds({ db }: Ledger): Need[] {
  const stopped = db
    .select({ repo: repos.name, branch: bases.branch, stopped: bases.stopped })
    .from(bases)
    .innerJoin(repos, and(eq(repos.id, bases.repoId), eq(repos.active, true)))
    .where(isNotNull(bases.stopped))
    .all()
    .map(({ repo, branch, stopped }) => ({
      repo,
      branch,
      title: 'Merge train stopped',
      body: `${stopped!.why} You can revert that.`,
    }));
  const waiting = db
    .select({ repo: repos.name, branch: heads.baseRef, standing: standings.standing })
    .from(standings)
    .crossJoin(heads)
    .innerJoin(repos, and(eq(repos.id, standings.repoId), eq(repos.active, true)))
    .where(
      and(
        eq(standings.todo, 'watch-base'),
        eq(heads.itemId, standings.id),
        sql`${heads.sha} = ${standings.standing} ->> '$.pull.headSha'`,
        // A check, or else the verify command.
        or(eq(standings.stage, 'checking'), sql`${heads.heldBack} ->> 'cause' = 'base'`),
      ),
    )
    .all()
    .map(({ repo, branch, standing }) => ({
      repo,
      branch,
      title: `${branch} is failing`,
      body: `${standing.pull?.ref}: ${standing.why}`,
    }));
  return uniqBy([...stopped, ...waiting], ({ repo, branch }) => `${repo} ${branch}`).map(
    ({ repo, branch, title, body }) => ({
      subject: `train ${repo} ${branch}`,
      cause: title,
      title: `${title}: ${repo}`,
      body,
      destination: { section: 'review', tab: 'trains' },
    }),
  );
}
