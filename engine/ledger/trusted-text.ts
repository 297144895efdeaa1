import { desc, eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import { itemRef } from '../contract/references.ts';
import type { ItemText } from '../contract/tools.ts';
import { deliveries } from '../store/tables/deliveries.ts';
import { acceptances, comments, directions } from '../store/tables/items.ts';
import type { Run } from '../store/tables/runs.ts';
import type { Ledger } from './ledger.ts';
import { itemById, repoById } from './lookup.ts';
import { commentKey, tickedKeys } from './ticks.ts';

/** From Skep's own record, since the comment that repeats it on the forge is an agent's and so is not trusted. */
function whatRemains(ledger: Ledger, issueId: number): ItemText['comments'] {
  const last = ledger.db
    .select()
    .from(deliveries)
    .where(eq(deliveries.issueId, issueId))
    .orderBy(desc(deliveries.itemId))
    .get();
  if (!last?.remaining) return [];
  const { number } = itemById(ledger, last.itemId);
  const body = `Pull request #${number} is merged, and did part of this. Its agent's note of what remains, which adds nothing to what the issue asks:\n\n${last.remaining}`;
  return [{ author: 'Skep', body }];
}

function readableComments(ledger: Ledger, itemId: number): ItemText['comments'] {
  const ticked = tickedKeys(ledger, itemId);
  return ledger.db
    .select()
    .from(comments)
    .where(eq(comments.itemId, itemId))
    .orderBy(comments.createdAt)
    .all()
    .filter((comment) => comment.trusted || ticked.has(commentKey(comment)))
    .map(({ author, trusted, body }) => ({
      author: trusted ? author : `${author}, who is not a maintainer`,
      body,
    }));
}

/** A run that heard one as a message has it in its conversation already. */
function directionsFor({ db }: Ledger, issueId: number, runId: string): ItemText['comments'] {
  return db
    .select()
    .from(directions)
    .where(eq(directions.itemId, issueId))
    .orderBy(directions.id)
    .all()
    .filter((direction) => direction.runId !== runId)
    .map(({ text }) => ({ author: 'the maintainer', body: text }));
}

/** The only source of forge text for a prompt or a tool's reply: trusted authors, or a version that the owner let in. */
export function trustedTextOf(
  ledger: Ledger,
  run: Pick<Run, 'id' | 'itemId' | 'outcome' | 'title' | 'task'>,
): ItemText {
  if (run.itemId === null) return { item: null, title: run.title, body: run.task ?? '', comments: [] };
  const { db } = ledger;
  const item = itemById(ledger, run.itemId);
  const ref = itemRef(repoById(ledger, item.repoId).name, item.number);
  // What a reviewer may read of a pull request was settled when its run was made.
  if (run.outcome === 'review') return { item: ref, title: run.title, body: run.task ?? '', comments: [] };
  const text = ledger.facts.factsOf(item.id).item.authorTrusted
    ? item
    : db.select().from(acceptances).where(eq(acceptances.itemId, item.id)).get();
  if (!text) throw new SkepError('refused', `The owner has not accepted the text of ${ref}.`);
  return {
    item: ref,
    title: text.title,
    body: text.body,
    comments: [
      ...readableComments(ledger, item.id),
      ...whatRemains(ledger, item.id),
      ...directionsFor(ledger, item.id, run.id),
    ],
  };
}
