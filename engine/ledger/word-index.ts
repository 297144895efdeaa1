// Reads the FTS5 index. The search migration lays it out, and its triggers keep it.
import { eq, sql, type SQL } from 'drizzle-orm';
import { uniqBy } from 'es-toolkit';
import { isUnspaced, wordsOf } from '../contract/search-words.ts';
import type { Store } from '../store/store.ts';
import { repos } from '../store/tables/repos.ts';

const TIERS = { items: { first: 2, titles: 4, last: 5 }, runs: { first: 0, titles: 1, last: 1 } };
const ID_BITS = 40;
const REPO_MARK = '\uE000';
/** The longest that the index holds. A longer one would read every row that has it. */
const MAX_PREFIX = 20;
const MAX_WORDS = 6;
const MAX_PAIRS = 8;

export interface IndexHit {
  id: number;
  inTitle: boolean;
}

/** Words hold no quote, and quoted they are never operators. */
function termsOf(word: string): string[] {
  const characters = [...word];
  if (!isUnspaced(word) || characters.length === 1) return [`"${characters.slice(0, MAX_PREFIX).join('')}"*`];
  return characters.slice(1, MAX_PAIRS + 1).map((second, index) => `"${characters[index]}${second}"`);
}

/** The index's query for typed text; null if the text has no word. Of many words the longest tell the most. */
export function indexQuery(db: Store['db'], text: string): string | null {
  const words = wordsOf(text).sort((a, b) => b.length - a.length);
  if (words.length === 0) return null;
  const removed = db.select({ id: repos.id }).from(repos).where(eq(repos.active, false)).all();
  const wanted = `(${words.slice(0, MAX_WORDS).flatMap(termsOf).join(' ')})`;
  if (removed.length === 0) return wanted;
  return `${wanted} NOT (${removed.map(({ id }) => `"${REPO_MARK}${id}"`).join(' OR ')})`;
}

/** Title matches first, then open before closed, then newest first. Nothing is scored, so it stops at the limit. */
export function lookUp(db: Store['db'], kind: keyof typeof TIERS, query: string, limit: number): IndexHit[] {
  const { first, titles, last } = TIERS[kind];
  // A row can match twice: by its title, and by its whole text.
  const rows = db.all<{ id: number; tier: number }>(sql`
    select rowid % (1 << ${ID_BITS}) as id, rowid >> ${ID_BITS} as tier from search_index
    where search_index match ${query} and rowid >= ${first} << ${ID_BITS} and rowid < ${last + 1} << ${ID_BITS}
    order by rowid desc limit ${2 * limit}`);
  return uniqBy(rows, ({ id }) => id)
    .slice(0, limit)
    .map(({ id, tier }) => ({ id, inTitle: tier >= titles }));
}

/** A subquery for the ids of all runs that match. */
export function runsMatching(query: string): SQL {
  return sql`(select run_id from search_runs where id in (
    select rowid % (1 << ${ID_BITS}) from search_index
    where search_index match ${query} and rowid < ${TIERS.runs.last + 1} << ${ID_BITS}))`;
}
