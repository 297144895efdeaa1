import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { and, eq, inArray } from 'drizzle-orm';
import { omit } from 'es-toolkit';
import { closedIssues, prose } from '../contract/references.ts';
import type { ForgeComment, ForgeItem } from '../forge/forge.ts';
import { tidyAfterMerge } from '../ledger/after-merge.ts';
import { updateHead } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem } from '../ledger/lookup.ts';
import { recordItemNews } from '../ledger/news.ts';
import { noncesIn, withoutNonces } from '../ledger/nonce.ts';
import { stopRework } from '../ledger/rework.ts';
import { mark } from '../ledger/marks.ts';
import { HOLD_LABEL } from '../policy/holds.ts';
import { isNeedsHumanLabel } from '../policy/needs-human.ts';
import { labelAmong } from '../policy/work-rules.ts';
import { intents } from '../store/tables/intents.ts';
import { closings, comments, items, type Item } from '../store/tables/items.ts';
import type { Repo } from '../store/tables/repos.ts';
import { saveLinks } from './link-records.ts';

function intentsBehind({ db }: Ledger, text: string): { actor: string; runId: string | null }[] {
  const nonces = noncesIn(text).slice(-10);
  if (nonces.length === 0) return [];
  return db
    .select({ actor: intents.actor, runId: intents.runId })
    .from(intents)
    .where(inArray(intents.nonce, nonces))
    .all();
}

/** Skep writes under the owner's name, so the name alone would lend an agent's words the owner's trust. */
function isTrusted(ledger: Ledger, text: string, authorCanWrite: boolean): boolean {
  return authorCanWrite && intentsBehind(ledger, text).every(({ actor }) => actor === 'owner');
}

/** Anyone can copy a nonce, so the author must be ours as well. */
function runThatOpened(ledger: Ledger, repo: Repo, read: ForgeItem): string | null {
  if (!read.pull || read.pull.fromFork || read.author !== repo.viewer) return null;
  const { headRef } = read.pull;
  const opening = ledger.db
    .select()
    .from(intents)
    .where(and(eq(intents.repoId, repo.id), inArray(intents.nonce, noncesIn(read.body).slice(-10))))
    .all()
    .find(({ write }) => write.kind === 'open-pull' && write.head === headRef);
  return opening?.runId ?? null;
}

function saveClosings({ db, store, facts }: Ledger, repo: Repo, pull: Item): void {
  // The issues that it no longer names change too.
  facts.dependentsOf(pull.id).forEach((id) => store.touchItem(id));
  db.delete(closings).where(eq(closings.itemId, pull.id)).run();
  for (const issueNumber of closedIssues(`${pull.title}\n${prose(pull.body)}`, repo.name)) {
    db.insert(closings).values({ itemId: pull.id, repoId: repo.id, issueNumber }).run();
  }
}

/** Stores what the forge said about an item, and writes nothing if that is already known. */
export function saveItem(ledger: Ledger, repo: Repo, read: ForgeItem, authorCanWrite: boolean): Item {
  const known = findItem(ledger, repo.id, read.number);
  const body = withoutNonces(read.body);
  const sameHead = known !== undefined && known.pull?.headSha === read.pull?.headSha;
  const unmergeable = read.state === 'open' && read.pull?.mergeable === false && !read.pull.draft;
  const { byBot, blockedBy, children } = read;
  const bySkep = read.author === repo.viewer && !isTrusted(ledger, read.body, true);
  const row = {
    ...omit(read, ['byBot', 'byOutsider', 'blockedBy', 'children']),
    authorKind: bySkep || known?.runId ? ('skep' as const) : byBot ? ('bot' as const) : ('person' as const),
    rules: known?.pull?.baseRef === read.pull?.baseRef ? (known?.rules ?? null) : null,
    body,
    repoId: repo.id,
    authorTrusted: isTrusted(ledger, read.body, authorCanWrite),
    digest: createHash('sha256')
      .update(JSON.stringify([read.title, body]))
      .digest('hex'),
    checks: sameHead && known.pull?.baseRef === read.pull?.baseRef ? known.checks : null,
    unmergeableSince: unmergeable ? ((sameHead ? known.unmergeableSince : null) ?? ledger.now()) : null,
    runId: known?.runId ?? runThatOpened(ledger, repo, read),
  };
  return ledger.store.write(() => {
    const unchanged = known && isDeepStrictEqual({ ...known, ...row }, known);
    const saved = unchanged
      ? known
      : known
        ? ledger.db.update(items).set(row).where(eq(items.id, known.id)).returning().get()
        : ledger.db.insert(items).values(row).returning().get();
    if (saved.kind === 'pr' && saved.digest !== known?.digest) saveClosings(ledger, repo, saved);
    if (saved.kind === 'issue') saveLinks(ledger, repo, saved, { blockedBy, children });
    // Whoever puts the label back afterwards is a person.
    if (
      saved.runId &&
      known &&
      labelAmong(known.labels, [HOLD_LABEL]) &&
      !labelAmong(saved.labels, [HOLD_LABEL])
    )
      mark(ledger, saved.id, { levelHold: false });
    if (known?.labels.some(isNeedsHumanLabel) && !saved.labels.some(isNeedsHumanLabel))
      mark(ledger, saved.id, { humanNote: null });
    if (saved.state !== 'open' && known?.state === 'open') stopRework(ledger, saved);
    if (saved.state === 'merged' && known?.state === 'open') {
      updateHead(ledger, saved.id, saved.pull!.headSha, { mergedAt: ledger.now() });
      tidyAfterMerge(ledger, saved.id);
    }
    recordItemNews(ledger, known, saved);
    return saved;
  });
}

export function updateItem(ledger: Ledger, id: number, change: Partial<Item>): void {
  ledger.store.write(() => ledger.db.update(items).set(change).where(eq(items.id, id)).run());
}

export function saveComments(
  ledger: Ledger,
  itemId: number,
  read: ForgeComment[],
  writers: Set<string>,
): void {
  ledger.store.write(() => {
    ledger.db.delete(comments).where(eq(comments.itemId, itemId)).run();
    for (const { id, author, body, createdAt } of read) {
      const trusted = isTrusted(ledger, body, writers.has(author));
      const row = { itemId, forgeId: id, author, createdAt, trusted, body: withoutNonces(body) };
      ledger.db.insert(comments).values(row).onConflictDoNothing().run();
    }
  });
}
