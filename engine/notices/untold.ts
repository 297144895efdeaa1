import { and, eq, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import type { Destination } from '../contract/destination.ts';
import { itemRef } from '../contract/references.ts';
import { isWaiting } from '../ledger/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Untold } from '../policy/announce.ts';
import { inbox } from '../store/tables/inbox.ts';
import { items } from '../store/tables/items.ts';
import { news } from '../store/tables/news.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';

export interface Happening extends Untold {
  /** Its row, in `inbox` or in `news`. */
  row: string | number;
  title: string;
  body: string;
  destination: Destination;
  repoId: number | null;
  itemId: number | null;
}

type Found = Omit<Happening, 'seenAt'>;

const NEWS_TITLES = { merged: 'Merged', opened: 'Opened', finished: 'Finished' } as const;
const repo = { name: repos.name, syncedAt: repos.syncedAt, firstSyncedAt: repos.firstSyncedAt };
const item = { number: items.number, title: items.title, updatedAt: items.updatedAt };

/** SQLite takes only so many parameters, and a first sync may bring more rows than that. */
function isAmong(column: SQLWrapper, values: (string | number)[]): SQL {
  return sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;
}

function entryKey({ id, cause }: { id: string; cause: string }): string {
  return `${id} ${cause}`;
}

function subjectOf(destination: Destination): string[] {
  return 'item' in destination ? [destination.item] : 'run' in destination ? [destination.run] : [];
}

function untoldEntries({ db, store }: Ledger, upgradedAt: number): Found[] {
  return db
    .select({ entry: inbox, repo, item, task: runs.title })
    .from(inbox)
    .leftJoin(repos, eq(repos.id, inbox.repoId))
    .leftJoin(items, eq(items.id, inbox.itemId))
    .leftJoin(runs, eq(runs.id, inbox.runId))
    .where(and(sql`not ${inbox.told}`, isWaiting(store)))
    .orderBy(inbox.since)
    .all()
    .map(({ entry, repo, item, task }) => {
      const { kind, title, why, destination, repoId, itemId, since } = entry;
      // Skep's own work cannot be older than its first look at the repository, but anyone else's can.
      const found = item && repo && entry.runId === null ? { item, repo } : null;
      const firstSync = found?.repo.syncedAt === null ? Infinity : (found?.repo.firstSyncedAt ?? 0);
      return {
        key: entryKey(entry),
        row: entry.id,
        isEntry: true,
        subjects: [...subjectOf(destination), ...(item && repo ? [itemRef(repo.name, item.number)] : [])],
        happenedAt: Math.min(since, found?.item.updatedAt ?? since),
        watchedFrom: Math.max(upgradedAt, firstSync),
        body: [item?.title ?? task, why].filter(Boolean).join('\n'),
        ...{ kind, title, destination, repoId, itemId },
      };
    });
}

function untoldNews({ db }: Ledger): Found[] {
  return db
    .select({ event: news, repo: repos.name, item, run: { id: runs.id, title: runs.title, why: runs.why } })
    .from(news)
    .innerJoin(repos, eq(repos.id, news.repoId))
    .leftJoin(items, eq(items.id, news.itemId))
    .leftJoin(runs, eq(runs.id, news.runId))
    .orderBy(news.id)
    .all()
    .map(({ event: { id, kind, at, repoId, itemId }, repo, item, run }) => {
      const name = item ? itemRef(repo, item.number) : repo;
      const destination: Destination = run ? { run: run.id, show: 'chat' } : { item: name, show: 'text' };
      return {
        key: `news ${id}`,
        row: id,
        isEntry: false,
        subjects: subjectOf(destination),
        happenedAt: at,
        // A first sync records no news.
        watchedFrom: 0,
        title: `${NEWS_TITLES[kind]}: ${name}`,
        body: run ? `${run.title}\n${run.why}` : (item?.title ?? ''),
        ...{ kind, destination, repoId, itemId },
      };
    });
}

/** All that the owner has not been told of, what needs them first. */
export function readUntold(ledger: Ledger, upgradedAt: number): Found[] {
  return [...untoldEntries(ledger, upgradedAt), ...untoldNews(ledger)];
}

export function markTold({ db, store }: Ledger, told: Happening[]): void {
  if (told.length === 0) return;
  const rows = (isEntry: boolean): Happening['row'][] =>
    told.filter((one) => one.isEntry === isEntry).map(({ row }) => row);
  store.write(() => {
    db.update(inbox)
      .set({ told: true })
      .where(isAmong(inbox.id, rows(true)))
      .run();
    db.delete(news)
      .where(isAmong(news.id, rows(false)))
      .run();
  });
}

/** The keys of those entries that still wait, and for the same cause. */
export function stillWaiting({ db, store }: Ledger, entries: Happening[]): Set<string> {
  const ids = entries.map(({ row }) => row);
  const waiting = db
    .select({ id: inbox.id, cause: inbox.cause })
    .from(inbox)
    .where(and(isAmong(inbox.id, ids), isWaiting(store)))
    .all();
  return new Set(waiting.map(entryKey));
}
