import { and, desc, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { alias } from 'drizzle-orm/sqlite-core';
import { standingReviews, type BoardColumn, type ReviewRow } from '../contract/review.ts';
import { itemRows } from '../ledger/item-rows.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { priorityOf } from '../policy/lanes.ts';
import { marks } from '../store/tables/governor.ts';
import { closings, items, links, standings } from '../store/tables/items.ts';
import { heads } from '../store/tables/merging.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { reviewsOf } from './agent-reviews.ts';
import { boardColumn } from './board.ts';
import { reasonsFor, type Ticket } from './queue-order.ts';

export interface Place extends Ticket {
  repoId: number;
  column: BoardColumn;
  isBump: boolean | null;
}

const issues = alias(items, 'issues');
const isPresentHead = and(eq(heads.itemId, items.id), eq(heads.sha, sql`${items.pull} ->> 'headSha'`));

/** A few numbers for each pull request, the last to move first. Only those in a window get a row. */
export function placesOf({ db }: Ledger, where: SQL): Place[] {
  const priorities = new Map<string, number>();
  return db
    .select({
      id: standings.id,
      repoId: standings.repoId,
      band: standings.band,
      column: boardColumn,
      openedAt: standings.openedAt,
      lines: heads.lines,
      isBump: heads.isBump,
      // As text, since few sets of labels are in use, and each is parsed once.
      urgency: sql<string>`json_array(json(${items.labels}), json(coalesce(${issues.labels}, '[]')),
        exists (select 1 from ${marks} where ${marks.itemId} in (${items.id}, ${issues.id}) and ${marks.pinned}))`,
      unblocks: sql<number>`(select count(distinct ${links.itemId}) from ${closings}
        cross join ${links} on ${links.repo} = ${repos.key} and ${links.number} = ${closings.issueNumber}
        cross join ${items} waiting on waiting.id = ${links.itemId}
        where ${closings.itemId} = ${items.id} and ${links.kind} = 'blocked-by' and waiting.state = 'open')`,
    })
    .from(standings)
    .innerJoin(items, eq(items.id, standings.id))
    .innerJoin(repos, eq(repos.id, items.repoId))
    .leftJoin(heads, isPresentHead)
    .leftJoin(runs, eq(runs.id, items.runId))
    .leftJoin(issues, eq(issues.id, runs.itemId))
    .where(where)
    .orderBy(desc(standings.since), desc(standings.id))
    .all()
    .map((place) => {
      const { urgency } = place;
      if (!priorities.has(urgency)) {
        const [own, ofIssue, pinned] = JSON.parse(urgency) as [string[], string[], number];
        priorities.set(urgency, priorityOf({ labels: [...own, ...ofIssue], pinned: pinned === 1 }));
      }
      return Object.assign(place, { priority: priorities.get(urgency)! });
    });
}

export function reviewRows(ledger: Ledger, places: Place[]): ReviewRow[] {
  const isWanted = inArray(
    items.id,
    places.map(({ id }) => id),
  );
  const rows = new Map(itemRows(ledger, isWanted, []).map((row) => [row.id, row]));
  const extras = new Map(
    ledger.db
      .select({
        id: items.id,
        rounds: runs.repairs,
        origin: heads.origin,
        baseRef: heads.baseRef,
        alerts: sql<number | null>`iif(${heads.clearedAt} is null, json_array_length(${heads.alerts}), 0)`,
        files: sql<number | null>`json_array_length(${heads.paths})`,
        isReviewed: sql<number>`exists (select 1 from ${runs} review
          where review.item_id = ${items.id} and review.outcome = 'review')`,
      })
      .from(items)
      .leftJoin(heads, isPresentHead)
      .leftJoin(runs, eq(runs.id, items.runId))
      .where(isWanted)
      .all()
      .map((extra) => [extra.id, extra]),
  );
  return places.map((place) => {
    const { rounds, origin, baseRef, alerts, files, isReviewed } = extras.get(place.id)!;
    const reviews =
      isReviewed && origin && baseRef ? reviewsOf(ledger, { itemId: place.id, origin, baseRef }) : [];
    const findings = { P0: 0, P1: 0, P2: 0, P3: 0 };
    for (const { priority } of standingReviews(reviews).flatMap((review) => review.findings))
      findings[priority] += 1;
    return {
      ...rows.get(place.id)!,
      column: place.column,
      reasons: place.band === 'done' ? [] : reasonsFor(place, ledger.now()),
      findings,
      reviewers: [...new Set(reviews.map(({ backend }) => backend))],
      rounds: rounds ?? 0,
      alerts: alerts ?? 0,
      isVersionBump: place.isBump === true,
      size: files === null || place.lines === null ? null : { files, lines: place.lines },
    };
  });
}
