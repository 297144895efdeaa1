import { SkepError } from '../contract/errors.ts';
import { parseItemRef } from '../contract/references.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem, repoNamed } from '../ledger/lookup.ts';
import type { Item } from '../store/tables/items.ts';
import type { Remote } from './remote.ts';
import type { Remotes } from './remotes.ts';

/** The item that the owner named. One that is too new to have been synced is asked for by number. */
export async function itemNamed(
  ledger: Ledger,
  remotes: Remotes,
  ref: string,
): Promise<{ item: Item; remote: Remote }> {
  const { repo: name, number } = parseItemRef(ref);
  const repo = repoNamed(ledger, name);
  const remote = remotes.of(repo);
  let item = findItem(ledger, repo.id, number);
  // A missing repository or a bad token would otherwise read as a missing item.
  if (!item) await remote.describe();
  item ??=
    (await remote.refresh({ kind: 'issue', number })) ?? (await remote.refresh({ kind: 'pr', number }));
  if (!item) throw new SkepError('not-found', `${repo.name} has no issue or pull request #${number}.`);
  return { item, remote };
}
