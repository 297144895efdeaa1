import { and, desc, eq, inArray, isNotNull, sql } from 'drizzle-orm';
import { sumBy } from 'es-toolkit';
import type { ItemFilter } from '../contract/facets.ts';
import type { ListLine, ListTotals, RepoLine } from '../contract/projects.ts';
import { OPEN_BANDS } from '../contract/stages.ts';
import { itemRows } from '../ledger/item-rows.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { items, links, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { arrange, type Entry, type Family } from './arrange.ts';
import { passing } from './conditions.ts';
import { countOpen } from './counts.ts';
import { epicsOf, linksWhere, orderChildren, waitsOf } from './ties.ts';

/** A line before its item is read: an entry, or the child at this place beneath it. */
type Place = RepoLine | { entry: Entry; child?: number };

const bandOrder = sql`instr(${OPEN_BANDS.join()}, ${standings.band})`;

/** Each repository's matching ids in list order. They come as one array each, which is far quicker than a row each. */
function matchesByRepo(ledger: Ledger, filter: ItemFilter): { repo: string; ids: number[] }[] {
  const ids = sql<string>`json_group_array(${standings.id} order by ${bandOrder}, ${desc(items.number)})`;
  return ledger.db
    .select({
      repo: sql<string>`(select ${repos.name} from ${repos} where ${repos.id} = ${standings.repoId})`,
      ids,
    })
    .from(standings)
    .innerJoin(items, eq(items.id, standings.id))
    .where(passing(ledger, filter))
    .groupBy(standings.repoId)
    .all()
    .map((group) => ({ repo: group.repo, ids: JSON.parse(group.ids) as number[] }))
    .sort((a, b) => a.repo.localeCompare(b.repo));
}

function readFamily({ db }: Ledger): Family {
  const pairs = db
    .selectDistinct({ epic: links.itemId, child: items.id })
    .from(links)
    // Cross joins fix the order, so that the work follows the number of links and not of items.
    .crossJoin(standings)
    .crossJoin(repos)
    .crossJoin(items)
    .where(
      and(
        eq(links.kind, 'child'),
        eq(standings.id, links.itemId),
        isNotNull(standings.pile),
        eq(repos.id, standings.repoId),
        eq(repos.key, links.repo),
        eq(items.repoId, repos.id),
        eq(items.number, links.number),
        sql`+${items.state} = 'open' and ${items.id} <> ${links.itemId}`,
      ),
    )
    .all();
  const index = (key: 'epic' | 'child', value: 'epic' | 'child'): Map<number, number[]> =>
    new Map(
      [...Map.groupBy(pairs, (pair) => pair[key])].map(([id, group]) => [
        id,
        group.map((pair) => pair[value]),
      ]),
    );
  return { childrenOf: index('epic', 'child'), epicsOf: index('child', 'epic') };
}

const unfiltered = new WeakMap<Ledger, { changes: number; family: Family; open: number }>();

/** What no filter changes. It is kept until the store is next written to, so that typing does not read it for each key. */
function readUnfiltered(ledger: Ledger): { family: Family; open: number } {
  const { changes } = ledger.db.get<{ changes: number }>(sql`select total_changes() as changes`);
  let known = unfiltered.get(ledger);
  if (known?.changes !== changes) {
    known = { changes, family: readFamily(ledger), open: sumBy(countOpen(ledger), ({ count }) => count) };
    unfiltered.set(ledger, known);
  }
  return known;
}

/** Reads the items, and the order of the epics, of just these places. */
function linesAt(ledger: Ledger, places: Place[], matches: (id: number) => boolean): ListLine[] {
  const entries = new Set(places.flatMap((place) => ('entry' in place ? [place.entry] : [])));
  const epicIds = [...entries].flatMap(({ id, epic }) => (epic ? id : []));
  const allChildren = linksWhere(ledger, 'child', inArray(links.itemId, epicIds));
  const childrenOf = Map.groupBy(allChildren, ({ from }) => from);
  const waits = waitsOf(ledger, allChildren);
  const groups = new Map(
    [...entries].flatMap(({ id, epic }) => {
      if (!epic) return [];
      const { shown, ...group } = epic;
      const { order, cycle } = orderChildren(childrenOf.get(id) ?? [], waits);
      const children = [
        ...new Set(order.flatMap(({ to }) => (to !== null && shown.includes(to) ? [to] : []))),
      ];
      return [[id, { group: { ...group, cycle }, children }] as const];
    }),
  );
  const idAt = ({ entry, child }: Exclude<Place, RepoLine>): number =>
    child === undefined ? entry.id : groups.get(entry.id)!.children[child]!;
  const ids = places.flatMap((place) => ('entry' in place ? [idAt(place)] : []));
  const rows = new Map(itemRows(ledger, inArray(items.id, ids), []).map((row) => [row.id, row]));
  const numbers = [...rows.values()].map(({ number }) => number);
  const listed = ledger.db
    .selectDistinct({ number: links.number })
    .from(links)
    .where(and(eq(links.kind, 'child'), inArray(links.number, numbers)))
    .all();
  const mayBeChild = new Set(listed.map(({ number }) => number));

  return places.map((place) => {
    if (!('entry' in place)) return place;
    const item = rows.get(idAt(place))!;
    const nested = place.child !== undefined;
    return {
      id: nested ? `${place.entry.id}/${item.id}` : String(item.id),
      item,
      matches: matches(item.id),
      nested,
      epic: nested ? null : (groups.get(item.id)?.group ?? null),
      partOf: nested || !mayBeChild.has(item.number) ? [] : epicsOf(ledger, item).map(({ ref }) => ref),
    };
  });
}

export function itemList(
  ledger: Ledger,
  {
    filter,
    folds,
    offset,
    limit,
  }: { filter: ItemFilter; folds: Record<string, boolean>; offset: number; limit: number },
): { rows: ListLine[]; meta: ListTotals } {
  const { family, open } = readUnfiltered(ledger);
  const groups = matchesByRepo(ledger, filter);
  const places: Place[] = [];
  for (const { repo, ids } of groups) {
    places.push({ id: repo, repo, matching: ids.length });
    for (const entry of arrange(ids, family, folds)) {
      places.push({ entry });
      entry.epic?.shown.forEach((_, child) => places.push({ entry, child }));
    }
  }
  const matching = new Set(groups.flatMap(({ ids }) => ids));
  return {
    rows: linesAt(ledger, places.slice(offset, offset + limit), (id) => matching.has(id)),
    meta: {
      lines: places.length,
      matching: matching.size,
      open,
    },
  };
}
