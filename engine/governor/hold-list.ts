import { and, count, desc, eq, isNotNull, type SQL } from 'drizzle-orm';
import type { HoldGroup } from '../contract/governor.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { marks } from '../store/tables/governor.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { ViewSources } from '../views/subject.ts';

const SHOWN = 50;

function holdGroup({ db }: Ledger, table: typeof marks | typeof standings, held: SQL | undefined): HoldGroup {
  const where = and(
    held,
    eq(items.id, 'itemId' in table ? table.itemId : table.id),
    eq(items.state, 'open'),
    eq(repos.id, items.repoId),
    eq(repos.active, true),
  );
  // A cross join makes SQLite start from the few held rows, not from every item.
  const newest = db
    .select({ repo: repos.name, number: items.number, kind: items.kind, title: items.title })
    .from(table)
    .crossJoin(items)
    .crossJoin(repos)
    .where(where)
    .orderBy(desc(items.id))
    .limit(SHOWN)
    .all();
  return {
    total: db.select({ total: count() }).from(table).crossJoin(items).crossJoin(repos).where(where).get()!
      .total,
    items: newest.map(({ repo, number, kind, title }) => ({ ref: `${repo}#${number}`, kind, title })),
  };
}

export function holdsView(ledger: Ledger): Pick<ViewSources, 'holds'> {
  return {
    holds: {
      tables: [standings, marks, items, repos],
      read: () => ({
        rows: [],
        meta: {
          person: holdGroup(ledger, standings, and(eq(standings.pile, 'held'), isNotNull(standings.rank))),
          level: holdGroup(ledger, marks, eq(marks.levelHold, true)),
          keptBack: holdGroup(ledger, marks, eq(marks.keptBack, true)),
        },
      }),
    },
  };
}
