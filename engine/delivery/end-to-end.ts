import { randomBytes } from 'node:crypto';
import { and, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { messageOf } from '../contract/errors.ts';
import { trialTerminal } from '../contract/repos.ts';
import { ForgeError } from '../forge/forge.ts';
import { record } from '../ledger/audit.ts';
import { isPaused, isRepoPaused } from '../ledger/flags.ts';
import { pullsToDo } from '../ledger/heads.ts';
import { repoById, settingsOfRepo } from '../ledger/lookup.ts';
import type { WorkServices } from '../services/work-services.ts';
import { deliveries, type Delivery } from '../store/tables/deliveries.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';

/** Merges that follow each other this closely are one batch. */
const SETTLE_MS = 2_000;
/** A train that never empties must not put the test off for ever. */
const LONGEST_WAIT_MS = 10 * 60_000;
const FORGE_AWAY_MS = 30_000;
const OUTPUT_KEPT = 8_000;

interface Due {
  itemId: number;
  repoId: number;
  branch: string;
  mergedAt: number;
}

type Result = Pick<Delivery, 'e2e' | 'e2eSha' | 'e2eOutput'>;

/** Runs each repository's `e2e` command on its base after merges. What is due is stored, so a restart takes it up. */
export function startEndToEnd(services: WorkServices): () => void {
  const { ledger, remotes, cleanCheckouts, verifySlots } = services;
  const { db, store } = ledger;
  const closing = new AbortController();
  const { signal } = closing;
  const notBefore = new Map<number, number>();
  let timer: NodeJS.Timeout | undefined;

  function inStates(...states: NonNullable<Delivery['e2e']>[]): Due[] {
    const branch = sql<string>`${items.pull} ->> 'baseRef'`;
    return db
      .select({ itemId: items.id, repoId: items.repoId, branch, mergedAt: deliveries.mergedAt })
      .from(deliveries)
      .innerJoin(items, eq(items.id, deliveries.itemId))
      .innerJoin(repos, and(eq(repos.id, items.repoId), eq(repos.active, true)))
      .where(inArray(deliveries.e2e, states))
      .orderBy(deliveries.mergedAt)
      .all();
  }

  function onSameBase(all: Due[], { repoId, branch }: Due): Due[] {
    return all.filter((other) => other.repoId === repoId && other.branch === branch);
  }

  function isReady(batch: Due[]): boolean {
    const { repoId, mergedAt: firstAt } = batch[0]!;
    const now = ledger.now();
    if (!ledger.settings.loaded || isPaused(store) || isRepoPaused(store, repoId)) return false;
    if (now < (notBefore.get(repoId) ?? 0)) return false;
    const moreFollow =
      now - batch.at(-1)!.mergedAt < SETTLE_MS ||
      pullsToDo(ledger, 'merge').some((pull) => pull.repoId === repoId);
    return !moreFollow || now - firstAt > LONGEST_WAIT_MS;
  }

  async function runCommand({ repoId, branch }: Due): Promise<Result> {
    const remote = remotes.of(repoById(ledger, repoId));
    const repo = settingsOfRepo(ledger, repoById(ledger, repoId));
    if (!repo.e2e) return { e2e: null, e2eSha: null, e2eOutput: null };
    const sha = await remote.forge.fetchBranch(branch);
    signal.throwIfAborted();
    const { code, tail, isSetup } = await cleanCheckouts.run({
      repo,
      mirror: remote.mirror,
      branch,
      sha,
      command: repo.e2e,
      terminal: trialTerminal(randomBytes(5).toString('hex')),
      cacheName: String(repoId),
      signal,
    });
    if (code === 0) return { e2e: 'passed', e2eSha: sha, e2eOutput: null };
    const ending = `\`${isSetup ? repo.setup : repo.e2e}\` ended with exit code ${code}.`;
    return {
      e2e: isSetup ? 'not-run' : 'failed',
      e2eSha: sha,
      e2eOutput: `${tail.slice(-OUTPUT_KEPT)}\n${ending}`.trim(),
    };
  }

  function save(batch: Due[], result: Result): void {
    const { repoId, branch } = batch[0]!;
    const rowsOf = (some: Due[]): SQL =>
      inArray(
        deliveries.itemId,
        some.map(({ itemId }) => itemId),
      );
    // A pass on the same base answers the failures before it.
    const mended = result.e2e === 'passed' ? onSameBase(inStates('failed', 'not-run'), batch[0]!) : [];
    store.write(() => {
      db.update(deliveries)
        .set({ ...result, e2eAt: ledger.now() })
        .where(rowsOf([...batch, ...mended]))
        .run();
      // The owner's word was given without this news.
      if (result.e2eOutput !== null) {
        const wasContent = inArray(deliveries.verdict, ['verified', 'dismissed']);
        db.update(deliveries)
          .set({ verdict: null })
          .where(and(rowsOf(batch), wasContent))
          .run();
      }
      if (result.e2e === null) return;
      const text = `The end-to-end test of ${branch} ${result.e2e === 'not-run' ? 'could not be run' : result.e2e}.`;
      for (const { itemId } of batch)
        record(ledger, { actor: 'skep', action: `e2e.${result.e2e}`, repoId, itemId, text });
    });
  }

  /** The batch is taken once there is room, and before the base is read, so that the commit holds all of it. */
  async function test(first: Due): Promise<void> {
    signal.throwIfAborted();
    const batch = onSameBase(inStates('due'), first);
    try {
      const result = await runCommand(first);
      signal.throwIfAborted();
      save(batch, result);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ForgeError && error.code === 'unavailable')
        notBefore.set(first.repoId, error.retryAt ?? ledger.now() + FORGE_AWAY_MS);
      else save(batch, { e2e: 'not-run', e2eSha: null, e2eOutput: messageOf(error) });
    }
  }

  async function testNext(): Promise<void> {
    const due = inStates('due');
    const next = due.find((one) => isReady(onSameBase(due, one)));
    verifySlots.concurrency = ledger.settings.current.limits.verifies;
    if (next) await verifySlots(() => test(next));
  }

  /** The timer runs only while something is due, and stays set during a test, so that there is one at a time. */
  function wake(): void {
    if (timer || signal.aborted || inStates('due').length === 0) return;
    timer = setTimeout(() => {
      void testNext()
        .catch(
          (error: unknown) =>
            signal.aborted || ledger.log.error({ err: error }, 'An end-to-end test was lost'),
        )
        .then(() => {
          timer = undefined;
          wake();
        });
    }, SETTLE_MS);
  }

  const stopWatching = store.watch([deliveries, repos], wake);
  wake();
  return () => {
    closing.abort();
    clearTimeout(timer);
    stopWatching();
  };
}
