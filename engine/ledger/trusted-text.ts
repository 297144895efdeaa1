import { and, eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import { itemRef } from '../contract/references.ts';
import type { ItemText } from '../contract/tools.ts';
import { acceptances, comments } from '../store/tables/items.ts';
import type { Run } from '../store/tables/runs.ts';
import type { Ledger } from './ledger.ts';
import { itemById, repoById } from './lookup.ts';

/** The only source of forge text for a prompt or a tool's reply: trusted authors, or the accepted version. */
export function trustedTextOf(ledger: Ledger, run: Run): ItemText {
  if (run.itemId === null) return { item: null, title: run.title, body: run.task ?? '', comments: [] };
  const { db } = ledger;
  const item = itemById(ledger, run.itemId);
  const ref = itemRef(repoById(ledger, item.repoId).name, item.number);
  const text = ledger.facts.factsOf(item.id).item.authorTrusted
    ? item
    : db.select().from(acceptances).where(eq(acceptances.itemId, item.id)).get();
  if (!text) throw new SkepError('refused', `The owner has not accepted the text of ${ref}.`);
  return {
    item: ref,
    title: text.title,
    body: text.body,
    comments: db
      .select({ author: comments.author, body: comments.body })
      .from(comments)
      .where(and(eq(comments.itemId, item.id), eq(comments.trusted, true)))
      .orderBy(comments.createdAt)
      .all(),
  };
}
