import { isDeepStrictEqual } from 'node:util';
import { and, eq } from 'drizzle-orm';
import { partition } from 'es-toolkit';
import pLimit from 'p-limit';
import type { ForgeCheck, MergeRules, PullFacts } from '../contract/items.ts';
import type { ForgeReader, ForgeReview } from '../forge/forge.ts';
import { isBackground } from '../forge/priority.ts';
import { updateHead } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById } from '../ledger/lookup.ts';
import { items, type Item } from '../store/tables/items.ts';
import { updateItem } from './item-records.ts';
import { saveOpinions } from './opinions.ts';
import type { Writers } from './writers.ts';

/** Per pass. A repository with hundreds of pull requests must not cost hundreds of requests a minute. */
const MOST_UNREAD = 30;
const MOST_PENDING = 10;
const MOST_SETTLED = 10;
/** Quick passes are for work in flight, so they leave the settled ones out. */
const SETTLED_EVERY_MS = 45_000;
const RULES_KEEP_MS = 10 * 60_000;

/** Reads what stands between a pull request and its merge. None of it moves a timestamp on the forge. */
export class PullChecks {
  readonly #ledger: Ledger;
  readonly #repoId: number;
  readonly #forge: ForgeReader;
  readonly #writers: Writers;
  /** Which read last stored each pull request's checks, by the order in which the reads began. */
  readonly #storedBy = new Map<number, number>();
  readonly #rules = new Map<string, { rules: Promise<MergeRules>; at: number }>();
  #reads = 0;
  #settledAt = -Infinity;

  constructor(ledger: Ledger, repoId: number, parts: { forge: ForgeReader; writers: Writers }) {
    this.#ledger = ledger;
    this.#repoId = repoId;
    this.#forge = parts.forge;
    this.#writers = parts.writers;
  }

  /** Skep's own, unread and pending ones, and of the others those that have waited longest. */
  async readDue(): Promise<void> {
    const open = this.#ledger.db
      .select({ id: items.id, checks: items.checks, runId: items.runId })
      .from(items)
      .where(and(eq(items.repoId, this.#repoId), eq(items.state, 'open'), eq(items.kind, 'pr')))
      .all()
      .sort((a, b) => (this.#storedBy.get(a.id) ?? 0) - (this.#storedBy.get(b.id) ?? 0) || b.id - a.id);
    const [own, others] = partition(open, ({ runId }) => runId !== null);
    const [unread, read] = partition(others, ({ checks }) => checks === null);
    const [pending, settled] = partition(read, ({ checks }) =>
      checks!.some(({ state }) => state === 'pending'),
    );
    const settledDue = !isBackground() || Math.abs(this.#ledger.now() - this.#settledAt) >= SETTLED_EVERY_MS;
    if (settledDue) this.#settledAt = this.#ledger.now();
    const limit = pLimit(4);
    const due = [
      ...own,
      ...unread.slice(0, MOST_UNREAD),
      ...pending.slice(0, MOST_PENDING),
      ...settled.slice(0, settledDue ? MOST_SETTLED : 0),
    ];
    await limit.map(due, ({ id }) => this.read(id, RULES_KEEP_MS)).finally(() => limit.clearQueue());
  }

  async read(itemId: number, rulesAgeMs: number): Promise<void> {
    const item = itemById(this.#ledger, itemId);
    if (!item.pull) return;
    const { headSha, baseRef } = item.pull;
    const read = ++this.#reads;
    const [checks, branchRules] = await Promise.all([
      this.#checksOf(item.pull),
      this.#rulesOf(baseRef, rulesAgeMs),
    ]);
    const countsApprovals = branchRules.requiredApprovals > 0 && !item.pull.review;
    // A review of a person's pull request matters only to a merge, which reads everything afresh.
    const wantsReviews = countsApprovals || item.runId !== null || rulesAgeMs === 0;
    const reviews = wantsReviews ? await this.readReviews(item, RULES_KEEP_MS) : [];
    const rules = countsApprovals
      ? { ...branchRules, approvals: await this.#approvals(reviews, headSha) }
      : branchRules;
    const now = itemById(this.#ledger, itemId);
    if (
      now.pull?.headSha !== headSha ||
      now.pull.baseRef !== baseRef ||
      read < (this.#storedBy.get(itemId) ?? 0)
    )
      return;
    this.#storedBy.set(itemId, read);
    if (isDeepStrictEqual([now.checks, now.rules], [checks, rules])) return;
    this.#ledger.store.write(() => {
      updateItem(this.#ledger, itemId, { checks, rules });
      updateHead(this.#ledger, itemId, headSha, { checks });
    });
  }

  async readReviews({ id, number }: Item, trustAgeMs: number): Promise<ForgeReview[]> {
    const read = await this.#forge.reviews(number);
    return saveOpinions(this.#ledger, id, read, await this.#writers.among(read, trustAgeMs));
  }

  /** The waiting ones first: one that is approved between the two reads is then seen twice, rather than not at all. */
  async #checksOf({ headSha, fromFork }: PullFacts): Promise<ForgeCheck[]> {
    const waiting = (fromFork && (await this.#forge.waitingWorkflows?.(headSha))) || [];
    return [...(await this.#forge.checks(headSha)), ...waiting];
  }

  #rulesOf(branch: string, maxAgeMs: number): Promise<MergeRules> {
    const known = this.#rules.get(branch);
    if (known && this.#ledger.now() - known.at < maxAgeMs) return known.rules;
    const rules = this.#forge.rules(branch).then(({ requiredChecks, requiredApprovals, strict }) => ({
      requiredChecks,
      requiredApprovals,
      strict,
    }));
    this.#rules.set(branch, { rules, at: this.#ledger.now() });
    rules.catch(() => this.#rules.delete(branch));
    return rules;
  }

  /** Only each person's latest verdict counts, only from people with write access, and only on this commit. */
  async #approvals(reviews: ForgeReview[], headSha: string): Promise<number> {
    const verdicts = reviews.filter(({ verdict }) => verdict !== 'commented');
    const latest = [...new Map(verdicts.map((review) => [review.author, review])).values()];
    const approving = latest.filter(({ verdict, sha }) => verdict === 'approved' && sha === headSha);
    return (await this.#writers.among(approving, RULES_KEEP_MS)).size;
  }
}
