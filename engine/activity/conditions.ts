import { and, inArray, lt, not, or, sql, type SQL } from 'drizzle-orm';
import type { ActivityFilter, Age } from '../contract/activity-filter.ts';
import { hasRow } from '../ledger/counts.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { hasLabel, hasTerm, parseTerms } from '../ledger/terms.ts';
import { closings, items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { DAY_MS, HOUR_MS, inBands, markConditions } from './marks.ts';

const AGE_MS: Record<Age, number> = { hour: HOUR_MS, day: DAY_MS, week: 7 * DAY_MS };

/** The open items that are shown on another's row: Skep's pull requests, and the issues that a person's closes. */
export const RIDERS = sql`(
  select ${runs.itemId} as host, made.id as rider from ${items} as made indexed by items_by_run
    cross join ${runs} on ${runs.id} = made.run_id
    where made.run_id is not null and made.state = 'open' and ${runs.itemId} is not null
  union all
  select pull.id, issue.id from ${closings}
    cross join ${items} as pull on pull.id = ${closings.itemId} and pull.state = 'open' and pull.run_id is null
    cross join ${items} as issue on issue.repo_id = ${closings.repoId} and issue.number = ${closings.issueNumber}
      and +issue.kind = 'issue' and +issue.state = 'open')`;

/** The row has an item of which this is true. The plus keeps SQLite on the index that is in list order. */
function hasItem(condition: SQL): SQL {
  return sql`(+${standings.id} in (
    select ${items.id} from ${items} indexed by items_to_filter where ${items.state} = 'open' and ${condition}
    union all
    select host from ${RIDERS} cross join ${items} on ${items.id} = rider where ${condition}))`;
}

export function ageConditions(ledger: Ledger): Record<Age, SQL> {
  const older = (age: Age): SQL => lt(standings.since, ledger.now() - AGE_MS[age]);
  return { hour: older('hour'), day: older('day'), week: older('week') };
}

function ifChosen<Value>(
  chosen: Value[] = [],
  condition: (values: Value[]) => SQL | undefined,
): SQL | undefined {
  return chosen.length > 0 ? condition(chosen) : undefined;
}

/** The rows that pass the filter. It reads `standings`. */
export function passing(ledger: Ledger, filter: ActivityFilter): SQL {
  const reposNamed = (names: string[]): SQL => {
    const keys = names.map((name) => name.toLowerCase());
    return sql`+${standings.repoId} in (select ${repos.id} from ${repos} where ${inArray(repos.key, keys)})`;
  };
  return and(
    hasRow(ledger),
    ifChosen(filter.repo, reposNamed),
    ifChosen(filter.band, inBands),
    ifChosen(filter.mark, (marks) => or(...marks.map((mark) => markConditions(ledger)[mark]))),
    ifChosen(filter.age, (ages) => or(...ages.map((age) => ageConditions(ledger)[age]))),
    ifChosen(filter.kind, (kinds) => hasItem(inArray(items.kind, kinds))),
    ifChosen(filter.author, (kinds) => hasItem(inArray(items.authorKind, kinds))),
    ifChosen(filter.label, (labels) => hasItem(or(...labels.map((label) => hasLabel(label, '')))!)),
    ...parseTerms(filter.text ?? '').map(({ text, excluded }) =>
      excluded ? not(hasItem(hasTerm(text))) : hasItem(hasTerm(text)),
    ),
  )!;
}
