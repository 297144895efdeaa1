import { and, count, eq, inArray, isNotNull } from 'drizzle-orm';
import { isPassing } from '../../forge/failures.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { findRepoSettings } from '../../ledger/lookup.ts';
import type { Need } from '../../policy/inbox-entry.ts';
import { standings } from '../../store/tables/items.ts';
import { repos, type Repo } from '../../store/tables/repos.ts';
import { runs, verifications } from '../../store/tables/runs.ts';
import type { Source } from '../source.ts';

export function brokenSettings({ settings }: Ledger): Source {
  return {
    tables: [],
    find: () =>
      settings.problem === null
        ? []
        : [
            {
              id: '',
              kind: 'incident',
              // Each save while the owner mends the file would otherwise be news.
              cause: 'broken',
              title: 'Your settings were not applied',
              why: settings.problem,
              destination: { section: 'inbox', tab: 'incidents' },
            },
          ],
  };
}

/** A sign-in that a forge refuses is one entry for all of its repositories. */
export function unreadRepos({ db }: Ledger): Source {
  function workIn(repoIds: number[]): number {
    const open = and(
      inArray(standings.repoId, repoIds),
      inArray(standings.band, ['in-progress', 'actionable']),
    );
    return db.select({ total: count() }).from(standings).where(open).get()!.total;
  }
  let unread: Repo[] = [];
  function find(): Need[] {
    // Being offline says nothing of a refusal that came before it.
    unread = db
      .select()
      .from(repos)
      .where(and(eq(repos.active, true), isNotNull(repos.problem)))
      .all()
      .flatMap((repo) => (isPassing(repo.failure) ? unread.filter(({ id }) => id === repo.id) : [repo]));
    const causes = Map.groupBy(unread, ({ id, forge, failure }) =>
      failure === 'unauthorized' ? `forge ${forge}` : `repo ${id}`,
    );
    return [...causes].map(([id, alike]) => {
      const { id: repoId, forge, name, failure, problem } = alike[0]!;
      const isSignIn = failure === 'unauthorized';
      return {
        id,
        kind: isSignIn ? 'login' : 'incident',
        repoId: isSignIn ? null : repoId,
        cause: failure ?? '',
        title: isSignIn ? `Sign in to ${forge}` : `${name} cannot be read`,
        why: problem!,
        unblocks: workIn(alike.map((repo) => repo.id)),
        destination: { section: 'projects' },
      };
    });
  }
  return { tables: [repos], find };
}

/** `verify: null` is the owner's answer, and so is no gap. */
export function unverifiedRepos(ledger: Ledger): Source {
  const { db, store } = ledger;
  const withSkips = store.cached([verifications], () =>
    db
      .selectDistinct({ repoId: runs.repoId })
      .from(verifications)
      .crossJoin(runs)
      .where(and(eq(verifications.result, 'skipped'), eq(runs.id, verifications.runId)))
      .all(),
  );
  return {
    tables: [verifications],
    find: () =>
      db
        .select()
        .from(repos)
        .where(eq(repos.active, true))
        .all()
        .filter((repo) => findRepoSettings(ledger, repo)?.verify === undefined)
        .filter(({ id }) => withSkips().some(({ repoId }) => repoId === id))
        .map(({ id, name }) => ({
          id: String(id),
          kind: 'incident',
          repoId: id,
          cause: 'unverified',
          title: `No verify command: ${name}`,
          why: 'Its changes become pull requests without being tested here. Nothing has failed.',
          destination: { section: 'projects' },
        })),
  };
}
