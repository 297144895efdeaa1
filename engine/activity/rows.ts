import { and, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { alias } from 'drizzle-orm/sqlite-core';
import type { ActivityRow, TrainPlace } from '../contract/activity.ts';
import type { ItemRow } from '../contract/items.ts';
import { itemRef } from '../contract/references.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import type { HistoryEntry } from '../contract/shared.ts';
import { itemRows } from '../ledger/item-rows.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { audit } from '../store/tables/audit.ts';
import { closings, items, standings } from '../store/tables/items.ts';
import { runs } from '../store/tables/runs.ts';
import { lastEntryId, markConditions } from './marks.ts';

/** One list, so that the statement's text is the same however many there are. */
export function among(ids: number[]): SQL {
  return sql`(select value from json_each(${JSON.stringify(ids)}))`;
}

function lastEntry(condition: SQL): SQL<string | null> {
  return sql`(select json_object('id', entry.id, 'at', entry.at, 'actor', entry.actor, 'text', entry.text)
    from ${audit} as entry where entry.id = ${lastEntryId(condition)})`;
}

function asEntry(json: string | null): HistoryEntry | null {
  return json === null ? null : (JSON.parse(json) as HistoryEntry);
}

function claimantOf(row: ItemRow, role: string | null, assignees: string[]): ActivityRow['claimant'] {
  if (role) return { kind: 'agent', name: role };
  if (row.kind === 'pr') return row.authorKind === 'skep' ? null : { kind: row.authorKind, name: row.author };
  return assignees.length > 0 ? { kind: 'person', name: assignees.join(', ') } : null;
}

function issuesClosedBy({ db }: Ledger, pulls: ItemRow[]): Map<number, { number: number; title: string }[]> {
  const issue = alias(items, 'issue');
  const found = db
    .select({ pull: closings.itemId, number: issue.number, title: issue.title })
    .from(closings)
    .crossJoin(issue)
    .where(
      and(
        inArray(closings.itemId, among(pulls.map(({ id }) => id))),
        eq(issue.repoId, closings.repoId),
        eq(issue.number, closings.issueNumber),
        sql`+${issue.kind} = 'issue' and +${issue.state} = 'open'`,
      ),
    )
    .orderBy(issue.number)
    .all();
  return Map.groupBy(found, ({ pull }) => pull);
}

/** These rows by their ids, with all that Activity adds to an item. */
export function activityRows(
  ledger: Ledger,
  ids: number[],
  places: Map<number, TrainPlace>,
): Map<number, ActivityRow> {
  const marks = markConditions(ledger);
  const rows = itemRows(ledger, inArray(items.id, among(ids)), []);
  const closed = issuesClosedBy(
    ledger,
    rows.filter(({ kind }) => kind === 'pr'),
  );
  const details = ledger.db
    .select({
      id: standings.id,
      assignees: items.assignees,
      setBackFrom: standings.setBackFrom,
      hold: standings.hold,
      stalled: sql`${marks.stalled}`.mapWith(Boolean),
      stuck: sql`${marks.stuck}`.mapWith(Boolean),
      role: sql<string | null>`(select ${runs.role} from ${runs}
        where ${runs.id} = ${standings.standing} ->> 'run' and +${runs.state} in ${LIVE_STATES})`,
      latest: lastEntry(sql`true`),
      acted: lastEntry(sql`${audit.actor} = 'owner'`),
    })
    .from(standings)
    .innerJoin(items, eq(items.id, standings.id))
    .where(inArray(standings.id, among(ids)))
    .all();
  const byId = new Map(rows.map((row) => [row.id, row]));
  return new Map(
    details.map(({ id, assignees, role, latest, acted, ...rest }) => {
      const row = byId.get(id)!;
      const closes = (closed.get(id) ?? []).map(({ number, title }) => ({
        ref: itemRef(row.repo, number),
        title,
      }));
      const claimant = claimantOf(row, role, assignees);
      const train = places.get(id) ?? null;
      return [
        id,
        { ...row, ...rest, closes, claimant, train, latest: asEntry(latest), acted: asEntry(acted) },
      ];
    }),
  );
}
