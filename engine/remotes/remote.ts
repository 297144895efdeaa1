import { setImmediate } from 'node:timers/promises';
import { and, eq } from 'drizzle-orm';
import pLimit from 'p-limit';
import { messageOf } from '../contract/errors.ts';
import { LOCAL_FORGE } from '../contract/settings.ts';
import { failureOf, isPassing } from '../forge/failures.ts';
import type { Forge, ForgeItem, ForgeReview, ItemKey, RepoFacts } from '../forge/forge.ts';
import { isBackground } from '../forge/priority.ts';
import type { Mirror } from '../git/mirror.ts';
import { hurryIntents } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem, itemById, repoById } from '../ledger/lookup.ts';
import { folded } from '../policy/work-rules.ts';
import { items, type Item } from '../store/tables/items.ts';
import { repos, type Repo } from '../store/tables/repos.ts';
import { DefaultBranch } from './default-branch.ts';
import { saveComments, saveItem, updateItem } from './item-records.ts';
import { touchLinksInto } from './link-records.ts';
import { PullChecks } from './pull-checks.ts';
import { followIdentity } from './repo-identity.ts';
import { Writers } from './writers.ts';

/** Items per transaction: a few milliseconds' worth. */
const SLICE = 20;
/** Lists may rest on an older answer about write access. Anything that leads to a prompt asks again. */
const LIST_TRUST_MS = 60 * 60_000;
const FRESH_TRUST_MS = 5_000;
const DESCRIBE_EVERY_MS = 10 * 60_000;

/** One repository's forge and mirror, and the reads that bring it into the store. */
export class Remote {
  readonly forge: Forge;
  readonly mirror: Mirror;
  readonly repoId: number;
  readonly baseReads = pLimit(1);
  /** A merge moves the base that the next one was tested on. */
  readonly merges = pLimit(1);
  readonly #ledger: Ledger;
  readonly #writers: Writers;
  readonly #checks: PullChecks;
  readonly #defaultBranch: DefaultBranch;
  readonly #oneAtATime = pLimit(1);
  /** Which read last stored each item, by the order in which the reads began. */
  readonly #storedBy = new Map<number, number>();
  /** Items taken for gone on one reply, which may have been a passing fault. The next pass lists everything. */
  #doubts = 0;
  #reads = 0;
  /** Kept apart by priority, so that the owner's read is not stopped by the reserve that is left for them. */
  readonly #nextSync = new Map<boolean, Promise<void>>();
  /** While this lasts, a good read of the items does not end the repository's problem. */
  #checksFail = false;
  #labelsAt = -Infinity;
  #describedAt = -Infinity;

  constructor(ledger: Ledger, repoId: number, parts: { forge: Forge; mirror: Mirror }) {
    this.#ledger = ledger;
    this.repoId = repoId;
    this.forge = parts.forge;
    this.mirror = parts.mirror;
    this.#writers = new Writers(parts.forge, ledger.now);
    this.#defaultBranch = new DefaultBranch(ledger, repoId, parts.forge);
    this.#checks = new PullChecks(ledger, repoId, { forge: parts.forge, writers: this.#writers });
  }

  async describe(): Promise<RepoFacts> {
    const facts = await this.forge.describe();
    followIdentity(this.#ledger, this.repoId, facts);
    this.#updateRepo({ defaultBranch: facts.defaultBranch, private: facts.private, viewer: facts.viewer });
    this.#describedAt = this.#ledger.now();
    return facts;
  }

  /** Numbers mean other things in another repository that has taken the name, so every write and pass checks first. */
  async confirmIdentity(): Promise<void> {
    if (repoById(this.#ledger, this.repoId).forge !== LOCAL_FORGE) await this.describe();
  }

  /** Reads what changed, in a pass that begins after this call. A failure keeps the last good data. */
  sync(): Promise<void> {
    const priority = isBackground();
    const next =
      this.#nextSync.get(priority) ??
      this.#oneAtATime(async () => {
        this.#nextSync.delete(priority);
        await this.#recordingProblem(() => this.#readChanges());
      });
    this.#nextSync.set(priority, next);
    return next;
  }

  syncChecks(): Promise<void> {
    return this.#recordingProblem(async () => {
      const hadFailed = this.#checksFail;
      try {
        await this.#checks.readDue();
        await this.#defaultBranch.readIfDue();
        this.#checksFail = false;
      } catch (error) {
        this.#checksFail = !isPassing(failureOf(error));
        throw error;
      }
      if (hadFailed) this.#updateRepo({ problem: null, failure: null });
    });
  }

  /** Reads one item afresh, with its checks. Undefined if the forge never had it. */
  async refresh(key: ItemKey, { expectGone = false } = {}): Promise<Item | undefined> {
    const read = ++this.#reads;
    const fresh = await this.forge.item(key);
    if (fresh) await this.#save([fresh], read, FRESH_TRUST_MS);
    const item = findItem(this.#ledger, this.repoId, key.number);
    if (!item) return undefined;
    if (!fresh && item.kind === key.kind && item.state === 'open') {
      updateItem(this.#ledger, item.id, { state: 'closed' });
      if (!expectGone) this.#doubts += 1;
    }
    if (fresh?.state === 'open') await this.#checks.read(item.id, 0);
    return itemById(this.#ledger, item.id);
  }

  async refreshComments(item: Item): Promise<void> {
    const read = await this.forge.comments(item);
    const { trustedAuthors } = this.#ledger.facts.factsOf(item.id).work;
    const allowListed = read
      .map(({ author }) => author)
      .filter((login) => trustedAuthors.includes(folded(login)));
    const writers = await this.#writers.among(read, FRESH_TRUST_MS);
    saveComments(this.#ledger, item.id, read, new Set([...writers, ...allowListed]));
  }

  /** Trusted people's reviews of a pull request, read afresh. */
  trustedReviews(item: Item): Promise<ForgeReview[]> {
    return this.#checks.readReviews(item, FRESH_TRUST_MS);
  }

  async #recordingProblem(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#updateRepo({ problem: messageOf(error), failure: failureOf(error) });
      throw error;
    }
  }

  async #readChanges(): Promise<void> {
    const { cursor, problem, syncedAt, key } = repoById(this.#ledger, this.repoId);
    if (problem || this.#ledger.now() - this.#describedAt > DESCRIBE_EVERY_MS) await this.describe();
    else await this.confirmIdentity();
    const read = ++this.#reads;
    const doubts = this.#doubts;
    const changes = await this.forge.changes(doubts > 0 ? null : cursor);
    await this.#save(changes.items, read, LIST_TRUST_MS);
    const listed = new Set(changes.items.map(({ number }) => number));
    const unlisted = changes.complete ? this.#openItems().filter(({ number }) => !listed.has(number)) : [];
    for (const missing of [...unlisted, ...(changes.vanished ?? [])])
      await this.refresh(missing, { expectGone: true });
    this.#doubts -= doubts;
    this.#updateRepo({
      cursor: changes.cursor,
      syncedAt: this.#ledger.now(),
      ...(!this.#checksFail && { problem: null, failure: null }),
    });
    if (syncedAt === null) {
      this.#updateRepo({ firstSyncedAt: this.#ledger.now() });
      await touchLinksInto(this.#ledger, key);
    }
    if (problem) hurryIntents(this.#ledger, this.repoId);
    if (this.#ledger.now() - this.#labelsAt > DESCRIBE_EVERY_MS) {
      this.#updateRepo({ labels: await this.forge.labels() });
      this.#labelsAt = this.#ledger.now();
    }
  }

  async #save(fresh: ForgeItem[], read: number, trustAgeMs: number): Promise<void> {
    // Whether a pull request is Skep's own depends on who Skep is.
    if (this.#describedAt === -Infinity) await this.describe();
    const writers = await this.#writers.among(fresh, trustAgeMs);
    const repo = repoById(this.#ledger, this.repoId);
    // Oldest first, so that row ids follow age and lists can sort by them.
    const inOrder = fresh.toSorted((a, b) => a.number - b.number);
    for (let start = 0; start < inOrder.length; start += SLICE) {
      if (start > 0) await setImmediate();
      this.#ledger.store.write(() => {
        for (const item of inOrder.slice(start, start + SLICE)) {
          if (this.#isOvertaken(item, read)) continue;
          saveItem(this.#ledger, repo, item, writers.has(item.author));
          this.#storedBy.set(item.number, read);
        }
      });
    }
  }

  /** A slow list must not undo a read that began later. Timestamps alone cannot tell, being whole seconds. */
  #isOvertaken(item: ForgeItem, read: number): boolean {
    if (read >= (this.#storedBy.get(item.number) ?? 0)) return false;
    return item.updatedAt <= (findItem(this.#ledger, this.repoId, item.number)?.updatedAt ?? -1);
  }

  #openItems(): (ItemKey & { id: number })[] {
    return this.#ledger.db
      .select({ id: items.id, kind: items.kind, number: items.number })
      .from(items)
      .where(and(eq(items.repoId, this.repoId), eq(items.state, 'open')))
      .all();
  }

  #updateRepo(change: Partial<Repo>): void {
    const { db, store } = this.#ledger;
    store.write(() => db.update(repos).set(change).where(eq(repos.id, this.repoId)).run());
  }
}
