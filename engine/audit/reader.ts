/** The thread that searches the audit log, on a connection that cannot write. */
import { createContext, Script } from 'node:vm';
import { workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { memoize } from 'es-toolkit';
import { isSensitive } from '../contract/audit.ts';
import { SkepError, toReply } from '../contract/errors.ts';
import { answerCalls } from '../services/reader-thread.ts';
import type { Criteria } from './criteria.ts';
import { RUNAWAY, type IdRange, type ReaderCalls, type Slice } from './reader-calls.ts';

/** An ordinary pattern needs a few milliseconds for a slice. */
const PATTERN_PATIENCE_MS = 1_000;

const sqlite = new Database(workerData as string, { readonly: true, fileMustExist: true });
const prepared = memoize((source: string) => sqlite.prepare(source));
const sensitivity = memoize((action: string) => Number(isSensitive(action)));
sqlite.function('is_sensitive', { deterministic: true }, (action: string) => sensitivity(action));

const CONDITIONS = {
  actor: 'a.actor = $actor',
  repoIds: 'a.repo_id in (select value from json_each($repoIds))',
  // The plus keeps SQLite on the ids, which is what bounds a slice.
  since: '+a.at >= $since',
  before: '+a.at < $before',
  sensitive: 'is_sensitive(a.action)',
} as const;

/** Each on a line of its own, so that ^ and $ hold for each. */
const SEARCHED_TEXT = `concat_ws(char(10), a.text, a.action,
  (select name from repos where id = a.repo_id) || ifnull('#' || (select number from items where id = a.about_item), ''),
  a.run_id)`;

// Only a script's time limit can interrupt a pattern that backtracks, short of ending the thread.
const guard = { script: new Script('work()'), context: createContext({}) };

function matching(pattern: RegExp, rows: [id: number, text: string][]): number[] {
  guard.context.work = (): number[] => rows.filter(([, text]) => pattern.test(text)).map(([id]) => id);
  try {
    return guard.script.runInContext(guard.context, { timeout: PATTERN_PATIENCE_MS }) as number[];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new SkepError('refused', RUNAWAY);
  }
}

function scan(criteria: Criteria, { low, high }: IdRange, size: number): Slice {
  const { words, pattern, repoIds } = criteria;
  // A number is bound as a real, by which the index cannot seek.
  const found = words
    ? (prepared('select rowid from audit_words(?) where rowid between ? and ? order by rowid desc limit ?')
        .pluck()
        .all(words, BigInt(low), BigInt(high), size) as number[])
    : null;
  const lowest = found ? (found[size - 1] ?? low) : Math.max(low, high - size + 1);
  const rest = { low, high: lowest - 1 };
  const conditions = Object.entries(CONDITIONS).flatMap(([key, sql]) => (key in criteria ? sql : []));
  if (found && conditions.length === 0) return { ids: found, rest, patternMs: 0 };

  const among = found ? 'a.id in (select value from json_each($found))' : 'a.id between $lowest and $high';
  const statement = prepared(
    `select a.id ${pattern ? `, ${SEARCHED_TEXT}` : ''} from audit a
     where ${[among, ...conditions].join(' and ')} order by a.id desc`,
  );
  const values = {
    ...criteria,
    repoIds: JSON.stringify(repoIds),
    found: JSON.stringify(found),
    lowest,
    high,
  };
  if (!pattern) return { ids: statement.pluck().all(values) as number[], rest, patternMs: 0 };
  const rows = statement.raw().all(values) as [number, string][];
  const start = performance.now();
  const ids = matching(pattern, rows);
  return { ids, rest, patternMs: performance.now() - start };
}

const calls: ReaderCalls = {
  firstSince: (at) =>
    Promise.resolve(
      prepared('select min(id) from audit indexed by audit_by_time where at >= ?').pluck().get(at) as
        number | null,
    ),
  scan: (criteria, range, size) => toReply(() => scan(criteria, range, size)),
};

answerCalls(calls);
