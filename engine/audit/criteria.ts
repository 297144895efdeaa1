import { escapeRegExp } from 'es-toolkit';
import { patternSourceOf } from '../contract/audit-words.ts';
import { compilePattern, type AuditFilter } from '../contract/audit.ts';
import { SkepError } from '../contract/errors.ts';
import type { Actor } from '../contract/intents.ts';
import { isUnspaced, wordsOf } from '../contract/search-words.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repos } from '../store/tables/repos.ts';

const HOUR_MS = 3_600_000;
/** Stands before an item's number in the index. */
const ITEM_MARK = '\uE000';

/** A filter as the reader takes it. */
export interface Criteria {
  /** A query of the word index. */
  words?: string;
  pattern?: RegExp;
  actor?: Actor;
  repoIds?: number[];
  sensitive?: true;
  since?: number;
  before?: number;
}

/** Every part of a term such as `merge.done` or `acme/api#12` must be there. */
function indexTerm(term: string): string {
  const [, rest = term, number] = /^(.*)#(\d+)$/.exec(term) ?? [];
  const parts = wordsOf(rest).map((word) => `"${word}"${number ? '' : '*'}`);
  if (number) parts.push(`"${ITEM_MARK}${number}"`);
  return `(${parts.join(' AND ')})`;
}

function isIndexed(term: string): boolean {
  return /[\p{L}\p{N}]/u.test(term) && !isUnspaced(term);
}

function textCriteria(query: string): Pick<Criteria, 'words' | 'pattern'> {
  const source = patternSourceOf(query);
  if (source) return { pattern: compilePattern(source) };
  const terms = query.split(/\s+/).filter(Boolean);
  if (terms.length === 0) return {};
  if (terms.every(isIndexed)) return { words: terms.map(indexTerm).join(' OR ') };
  // The index holds no punctuation, and cannot tell where a word starts in a script without spaces.
  return { pattern: compilePattern(terms.map(escapeRegExp).join('|')) };
}

/** Removed repositories count, since their entries stay. */
function repoIdsNamed({ db }: Ledger, name: string): number[] {
  const ids = db
    .select({ id: repos.id, name: repos.name })
    .from(repos)
    .all()
    .flatMap((repo) => (repo.name.toLowerCase() === name.toLowerCase() ? repo.id : []));
  if (ids.length === 0) throw new SkepError('not-found', `Skep has never had a repository named ${name}.`);
  return ids;
}

function endOfDay(date: string): number {
  return new Date(`${date}T00:00`).setHours(24);
}

export function criteriaOf(ledger: Ledger, filter: AuditFilter): Criteria {
  const { query = '', actor, repo, sensitive, hours, until } = filter;
  return {
    ...textCriteria(query),
    ...(actor && { actor }),
    ...(repo && { repoIds: repoIdsNamed(ledger, repo) }),
    ...(sensitive && { sensitive }),
    ...(hours && { since: ledger.now() - hours * HOUR_MS }),
    ...(until && { before: endOfDay(until) }),
  };
}
