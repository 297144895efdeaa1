import type { Write } from '../contract/intents.ts';
import { outcomeOf, submit } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById } from '../ledger/lookup.ts';
import { folded, labelAmong } from '../policy/work-rules.ts';
import type { Intent } from '../store/tables/intents.ts';
import type { Item } from '../store/tables/items.ts';

export function submitForOwner(ledger: Ledger, repoId: number, itemId: number | null, write: Write): Intent {
  return submit(ledger, { write, repoId, itemId, runId: null, actor: 'owner', authority: 'owner' });
}

/** A click's write, and what became of it. */
export function ownerAsks(
  ledger: Ledger,
  repoId: number,
  itemId: number | null,
  write: Write,
): Promise<Intent> {
  return outcomeOf(ledger, submitForOwner(ledger, repoId, itemId, write));
}

/** Gitea would otherwise make a second label that differs only in case. */
export function labelAsKnown(ledger: Ledger, item: Item, typed: string): string {
  const known = [...item.labels, ...repoById(ledger, item.repoId).labels];
  return known.find((name) => name === typed) ?? labelAmong(known, [folded(typed)]) ?? typed;
}
