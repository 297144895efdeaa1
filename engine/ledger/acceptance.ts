import { SkepError } from '../contract/errors.ts';
import { acceptances, type Item } from '../store/tables/items.ts';
import { record } from './audit.ts';
import type { Ledger } from './ledger.ts';

/** Pins the version of an item's text that the owner has read. */
export function acceptText(ledger: Ledger, item: Item, digest: string): void {
  if (item.digest !== digest)
    throw new SkepError('refused', 'Its text has changed since you read it. Read it again.');
  const version = { digest, title: item.title, body: item.body };
  ledger.store.write(() => {
    ledger.db
      .insert(acceptances)
      .values({ itemId: item.id, ...version })
      .onConflictDoUpdate({ target: acceptances.itemId, set: version })
      .run();
    const text = `Accepted ${item.author}'s text for agents to read.`;
    record(ledger, { actor: 'owner', action: 'item.accepted', repoId: item.repoId, itemId: item.id, text });
  });
}
