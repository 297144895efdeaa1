import { isDeepStrictEqual } from 'node:util';
import type { Opinion } from '../contract/items.ts';
import type { ForgeReview } from '../forge/forge.ts';
import { updateHead } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { folded } from '../policy/work-rules.ts';
import { opinions } from '../store/tables/merging.ts';

/** Keeps the reviews of people with write access or on the allow-list, and returns them. */
export function saveOpinions(
  ledger: Ledger,
  itemId: number,
  read: ForgeReview[],
  writers: Set<string>,
): ForgeReview[] {
  const { item, work } = ledger.facts.factsOf(itemId);
  const trusted = read.filter(
    ({ author }) => writers.has(author) || work.trustedAuthors.includes(folded(author)),
  );
  const reviews = trusted.map(({ id, author, verdict, sha, body, comments }, index): Opinion => {
    const isContent = trusted
      .slice(index)
      .some((later) => later.author === author && later.verdict === 'approved');
    const hasWords = verdict === 'commented' && (body.trim() !== '' || comments.length > 0);
    return { id, author, verdict, sha, asks: !isContent && (verdict === 'changes-requested' || hasWords) };
  });
  if (!isDeepStrictEqual(reviews, item.opinions)) {
    const saved = ledger.db
      .insert(opinions)
      .values({ itemId, reviews })
      .onConflictDoUpdate({ target: opinions.itemId, set: { reviews } });
    ledger.store.write(() => {
      saved.run();
      updateHead(ledger, itemId, item.pull!.headSha, {
        opinions: reviews.map(({ author, verdict }) => ({ author, verdict })),
      });
    });
  }
  return trusted;
}
