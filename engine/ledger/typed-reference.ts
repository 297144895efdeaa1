import { and, eq, inArray, type SQL } from 'drizzle-orm';
import { attempt } from 'es-toolkit';
import { parseItemRef } from '../contract/references.ts';
import type { Store } from '../store/store.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';

/** Reads `12`, `#12` and `api#12` as well as a whole reference or web address. */
function referenceIn(text: string): { repo: string | undefined; number: number } | null {
  const short = /^(?:([\w.-]+)?\s*#)?(\d{1,9})$/.exec(text);
  return short ? { repo: short[1], number: Number(short[2]) } : attempt(() => parseItemRef(text))[1];
}

/** The condition on `items` for those that typed text refers to; undefined if it is no reference. */
export function referredTo(db: Store['db'], text: string): SQL | undefined {
  const reference = referenceIn(text);
  if (!reference) return undefined;
  const name = reference.repo?.toLowerCase();
  const repoIds = db
    .select({ id: repos.id, key: repos.key })
    .from(repos)
    .where(eq(repos.active, true))
    .all()
    .filter(({ key }) => !name || key === name || key.endsWith(`/${name}`))
    .map(({ id }) => id);
  return and(inArray(items.repoId, repoIds), eq(items.number, reference.number));
}
