import { and, eq, inArray, isNotNull, lt, not, or, sql, type SQL } from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import { QUIET_DAYS, type Claim, type ItemFilter, type Signal } from '../contract/facets.ts';
import { PHASES, STAGES, type Stage } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { hasLabel, hasTerm, parseTerms } from '../ledger/terms.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';

const TAKEN_STAGES = (Object.keys(STAGES) as Stage[]).filter(
  (stage) => PHASES.indexOf(STAGES[stage].phase) >= PHASES.indexOf('Claimed') && stage !== 'epic',
);

export const claimOf = sql<Claim>`case when ${eq(standings.stage, 'covered')} then 'covered'
  when ${inArray(standings.stage, TAKEN_STAGES)} or ${standings.kind} = 'pr' or ${items.assignees} <> '[]' then 'claimed'
  else 'unclaimed' end`;

export function signalConditions(now: number): Record<Signal, SQL> {
  return {
    held: eq(standings.pile, 'held'),
    failing: eq(standings.stage, 'checks-failed'),
    conflict: eq(standings.stage, 'conflict'),
    covered: eq(standings.stage, 'covered'),
    quiet: lt(items.updatedAt, now - QUIET_DAYS * 86_400_000),
  };
}

function anyOf(value: SQLiteColumn | SQL, chosen: string[] = []): SQL | undefined {
  return chosen.length > 0 ? inArray(sql`${value}`, chosen) : undefined;
}

/** The open items of watched repositories that pass the filter. It reads `standings` joined to `items`. */
export function passing(ledger: Ledger, filter: ItemFilter): SQL {
  const keys = filter.repo?.map((name) => name.toLowerCase());
  const chosen = ledger.db
    .select({ id: repos.id })
    .from(repos)
    .where(and(eq(repos.active, true), anyOf(repos.key, keys)));
  const signals = signalConditions(ledger.now());
  return and(
    inArray(standings.repoId, chosen),
    isNotNull(standings.pile),
    anyOf(standings.kind, filter.kind),
    anyOf(standings.pile, filter.pile),
    anyOf(standings.band, filter.band),
    anyOf(standings.outside, filter.outside),
    anyOf(claimOf, filter.claim),
    anyOf(items.authorKind, filter.author),
    or(...(filter.signal ?? []).map((signal) => signals[signal])),
    (filter.allLabels ? and : or)(...(filter.label ?? []).map((label) => hasLabel(label, ''))),
    ...parseTerms(filter.text ?? '').map(({ text, excluded }) =>
      excluded ? not(hasTerm(text)) : hasTerm(text),
    ),
  )!;
}
