import type { Changes, ForgeItem, ItemKey } from '../forge.ts';
import type { GitHubClient } from './client.ts';
import { digestOf, readCursor, type Cursor } from './cursor.ts';
import { toIssueItem, walkIssues } from './items.ts';
import { readPullChanges, type PullChanges } from './pull-changes.ts';
import type * as reply from './replies.ts';

/** The address never varies, or its ETag would be of no use. */
const PROBE = 'state=all&sort=updated&direction=desc';
/** Oldest first, so that new issues disturb only the last page. */
const ALL_OPEN = 'state=open&sort=created&direction=asc';
/** A change is stamped before it is committed. */
const OVERLAP_MS = 60_000;
const LIST_EVERY_MS = 24 * 60 * 60_000;

/** What changed in one repository since a cursor. While nothing has, every request here is a 304. */
export class ChangeFeed {
  readonly #client: GitHubClient;
  /** Open items that the caller learnt of outside the feed, and whether their state is still in motion. */
  #noted: (ItemKey & { inMotion: boolean })[] = [];
  #lastCursor: string | null = null;

  constructor(client: GitHubClient) {
    this.#client = client;
  }

  /** Otherwise an item that is stored and then deleted between two polls would never be missed. */
  note({ kind, number }: ItemKey, inMotion: boolean): void {
    this.#noted.push({ kind, number, inMotion });
  }

  async changes(text: string | null): Promise<Changes> {
    const client = this.#client;
    const now = client.transport.options.now();
    const noted = [...this.#noted];
    const home = await client.repository();
    const before = readCursor(text, home.id);
    const recent = await this.#walkRecent(before, now + client.transport.clockLeadMs);

    const openIssues = new Set(before?.openIssues);
    const known = { ...before?.openPulls };
    for (const { kind, number, inMotion } of noted) {
      if (kind === 'issue') openIssues.add(number);
      else if (inMotion || !known[number]) known[number] = { digest: '', asks: 0 };
    }
    const issues = new Map(recent.changed.filter((row) => !row.pull_request).map((row) => [row.number, row]));
    for (const { number, state } of issues.values()) {
      if (state === 'open') openIssues.add(number);
      else openIssues.delete(number);
    }

    // An older cursor means that the last answer was stored only in part, so the caller may hold anything.
    const rewound = this.#lastCursor !== null && text !== this.#lastCursor;
    let listedAt = before?.listedAt ?? null;
    let uncounted = before?.uncounted ?? 0;
    let listAll = rewound || listedAt === null || Math.abs(now - listedAt) >= LIST_EVERY_MS;
    const alsoRead = recent.changed.filter((row) => row.pull_request).map(({ number }) => number);
    let pulls = await readPullChanges(client, { home, known, alsoRead, all: listAll });
    const gapTo = ({ open }: PullChanges): number =>
      home.open_issues_count - openIssues.size - Object.keys(open).length;
    // No list shows a deletion or a transfer, but the repository's open count does, for free.
    if (!listAll && gapTo(pulls) !== uncounted) {
      listAll = true;
      pulls = await readPullChanges(client, { home, known, alsoRead, all: true });
    }

    const vanished = pulls.vanished.map((number): ItemKey => ({ kind: 'pr', number }));
    let complete = false;
    if (listAll) {
      const listing = await walkIssues(client, ALL_OPEN);
      const listed = new Map(listing.rows.filter((row) => !row.pull_request).map((row) => [row.number, row]));
      for (const number of [...openIssues].filter((number) => !listed.has(number))) {
        vanished.push({ kind: 'issue', number });
        openIssues.delete(number);
        issues.delete(number);
      }
      for (const [number, row] of listed) {
        openIssues.add(number);
        issues.set(number, row);
      }
      complete = listing.settled && pulls.settled;
      // A gap is believed only when two listings in a row find it while the count stands still.
      const gap = gapTo(pulls);
      const believed =
        gap === 0 ||
        (gap === uncounted && (await client.repository()).open_issues_count === home.open_issues_count);
      listedAt = complete && believed ? now : null;
      uncounted = gap;
    }

    const items: ForgeItem[] = [...pulls.items];
    for (const row of issues.values()) items.push(await toIssueItem(client, row, home));
    const { floor, walked } = recent;
    const cursor: Cursor = {
      repoId: home.id,
      floor,
      walked,
      openIssues: [...openIssues],
      openPulls: pulls.open,
      listedAt,
      uncounted,
    };
    this.#noted = this.#noted.filter((entry) => !noted.includes(entry));
    this.#lastCursor = JSON.stringify(cursor);
    return { items, complete, vanished, cursor: this.#lastCursor };
  }

  /** Newest first, down to the floor. With no cursor, it only takes the watermark from the first page. */
  async #walkRecent(
    before: Cursor | null,
    serverTime: number,
  ): Promise<Pick<Cursor, 'floor' | 'walked'> & { changed: reply.Issue[] }> {
    const from = before?.floor ?? Infinity;
    const { rows, settled } = await walkIssues(this.#client, PROBE, (row) => row.updated_at < from);
    const walked = Object.fromEntries(rows.map((row) => [row.number, digestOf(row)]));
    // A row that was passed before may differ with no new time, as when it gains a dependency.
    const changed = rows.filter(({ number, updated_at: updatedAt }) => {
      const last = before?.walked[number];
      return last === undefined ? updatedAt >= from : last !== walked[number];
    });
    // Never past the newest row: if the list lags behind the clock, what it has yet to show is later than that.
    const newest = rows.reduce((latest, row) => Math.max(latest, row.updated_at), 0);
    const floor = settled ? Math.min(newest + 1, serverTime - OVERLAP_MS) : from;
    return { floor, walked, changed };
  }
}
