import { messageOf, SkepError } from '../contract/errors.ts';
import type { CheckedInput } from '../contract/index.ts';
import type { Write } from '../contract/intents.ts';
import type { Closing } from '../contract/items.ts';
import { itemRef, parseItemRef } from '../contract/references.ts';
import { record } from '../ledger/audit.ts';
import { outcomeOf } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepo, repoById } from '../ledger/lookup.ts';
import { mark } from '../ledger/marks.ts';
import { endRun } from '../ledger/run-records.ts';
import { isClosing, isLive } from '../policy/obstacles.ts';
import { itemNamed } from '../remotes/find-item.ts';
import type { Remotes } from '../remotes/remotes.ts';
import type { Intent } from '../store/tables/intents.ts';
import type { Item } from '../store/tables/items.ts';
import { submitForOwner } from './owner-writes.ts';

/** GitHub links a duplicate to its original by exactly these words. */
const POINTERS: Partial<Record<Closing, string>> = { duplicate: 'Duplicate of', superseded: 'Superseded by' };

/** The other item, as a comment on this one would name it. */
async function otherItem(ledger: Ledger, remotes: Remotes, item: Item, typed: string): Promise<string> {
  const here = repoById(ledger, item.repoId);
  const { repo, number } = parseItemRef(typed.replace(/^#?(\d+)$/, `${here.name}#$1`));
  const watched = findRepo(ledger, repo);
  if (watched?.id === here.id && number === item.number)
    throw new SkepError('invalid', `#${number} is the one being closed. Name the other item.`);
  if (watched) await itemNamed(ledger, remotes, itemRef(repo, number));
  return itemRef(watched?.id === here.id ? '' : repo, number);
}

async function pointerOf(
  ledger: Ledger,
  remotes: Remotes,
  item: Item,
  { as, of }: CheckedInput<'items.close'>,
): Promise<string | null> {
  const words = POINTERS[as];
  if (words && of) return `${words} ${await otherItem(ledger, remotes, item, of)}`;
  if (words) throw new SkepError('invalid', 'Name the other item, such as #12.');
  if (of) throw new SkepError('invalid', 'Another item is named only for duplicate and superseded.');
  return null;
}

/** In the order in which they go out. Skep's pull request is first, so that none is left open for a closed issue. */
function closingWrites(ledger: Ledger, id: number, as: Closing, comment: string): [number, Write][] {
  const { item, pull } = ledger.facts.factsOf(id);
  if (item.state !== 'open') throw new SkepError('refused', `#${item.number} is already ${item.state}.`);
  if (isClosing(item)) throw new SkepError('refused', `#${item.number} is being closed.`);
  const isPlanned = as === 'done' || as === 'read';
  const writes: [number, Write][] = [];
  if (pull && pull.id !== id && !isClosing(pull)) writes.push([pull.id, { kind: 'close' }]);
  if (comment) writes.push([id, { kind: 'comment', body: comment }]);
  return [...writes, [id, isPlanned ? { kind: 'close' } : { kind: 'close', notPlanned: true }]];
}

function stopItsRun(ledger: Ledger, id: number): void {
  const { item, run } = ledger.facts.factsOf(id);
  if (item.kind !== 'issue' || !run || !isLive(run.state)) return;
  const why = `Stopped, because #${item.number} is closed.`;
  endRun(ledger, run.id, 'stopped', why, { actor: 'owner', change: { final: true } });
}

export async function closeItem(
  ledger: Ledger,
  remotes: Remotes,
  asked: CheckedInput<'items.close'>,
): Promise<void> {
  const { item } = await itemNamed(ledger, remotes, asked.item);
  const { id, repoId } = item;
  const pointer = await pointerOf(ledger, remotes, item, asked);
  const comment = [pointer, asked.note].filter(Boolean).join('\n\n');
  const sent = ledger.store.write((): Intent[] => {
    const { pull } = ledger.facts.factsOf(id);
    if (pull && asked.pull !== undefined && asked.pull !== pull.ref)
      throw new SkepError(
        'refused',
        `#${item.number} has got a pull request since you saw it. Look at it again.`,
      );
    const writes = closingWrites(ledger, id, asked.as, comment);
    if (asked.as === 'declined' && item.kind === 'issue') mark(ledger, id, { declined: true });
    if (asked.as !== 'done') {
      const text = pointer ? `${pointer}.` : asked.as === 'read' ? 'Read it.' : 'Declined it.';
      record(ledger, { actor: 'owner', action: `item.${asked.as}`, repoId, itemId: id, text });
    }
    return writes.map(([itemId, write]) => submitForOwner(ledger, repoId, itemId, write));
  });
  const outcomes = await Promise.allSettled(sent.map((intent) => outcomeOf(ledger, intent)));
  const closed = outcomes.at(-1)!;
  if (closed.status === 'rejected') throw closed.reason;
  stopItsRun(ledger, id);
  const failed = outcomes.findIndex(({ status }) => status === 'rejected');
  if (failed < 0) return;
  const left =
    sent[failed]!.write.kind === 'comment' ? 'the comment was not posted' : 'its pull request is not';
  const { reason } = outcomes[failed] as { reason: unknown };
  throw new SkepError('refused', `#${item.number} is closed, but ${left}. ${messageOf(reason)}`);
}
