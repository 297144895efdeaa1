import { and, eq, inArray, isNotNull, like, ne, sql } from 'drizzle-orm';
import { LIVE_STATES } from '../contract/runs.ts';
import { askGate, submit, type Ask } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, runById } from '../ledger/lookup.ts';
import type { ItemFacts } from '../policy/facts.ts';
import { unaskedTake } from '../policy/lanes.ts';
import { isLive } from '../policy/obstacles.ts';
import { pausedRepos } from '../store/tables/governor.ts';
import { intents, type Intent } from '../store/tables/intents.ts';
import { items, standings } from '../store/tables/items.ts';
import { runs } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';

/** Coarser than the stages in the window, since each change is a line in the issue's timeline. */
const LABELS = {
  claimed: 'skep/claimed',
  working: 'skep/working',
  needsOwner: 'skep/needs-maintainer',
  inReview: 'skep/in-review',
};
/** What has passed again within this time never reaches the forge. */
const GATHER_MS = 1_000;
const RETRY_FAILED_MS = 24 * 60 * 60_000;

const labelOfIntent = sql<string>`${intents.write} ->> 'label'`;
const isLabelIntent = and(
  eq(intents.actor, 'skep'),
  ne(intents.state, 'refused'),
  inArray(labelOfIntent, Object.values(LABELS)),
);

function labelsFor(facts: ItemFacts): string[] {
  const { item, run, pull } = facts;
  if (item.state !== 'open' || !run) return [];
  if (run.state === 'needs-you') return [LABELS.claimed, LABELS.needsOwner];
  if (isLive(run.state)) return [LABELS.claimed, LABELS.working];
  return pull?.own && pull.state === 'open' ? [LABELS.inReview] : [];
}

/** By Skep's own records, so a label that a person added stays, and one that they removed does not come back. */
function addedLabels(history: { intent: Intent; label: string }[]): string[] {
  return Object.values(LABELS).filter(
    (name) =>
      history.findLast(({ intent, label }) => label === name && intent.state === 'done')?.intent.write
        .kind === 'add-label',
  );
}

/** Asks for the writes that make one issue's labels true. False once the issue has none and needs none. */
function relabel(ledger: Ledger, itemId: number): boolean {
  const history = ledger.db
    .select({ intent: intents, label: labelOfIntent })
    .from(intents)
    .where(and(eq(intents.itemId, itemId), isLabelIntent))
    .orderBy(intents.id)
    .all();
  if (history.some(({ intent }) => intent.state === 'pending' || intent.state === 'waiting')) return true;
  const facts = ledger.facts.factsOf(itemId);
  const isOn = ledger.settings.current.governor.stage_labels;
  // Between one try and the next, the labels would only go and come back.
  const willRetry = facts.item.state === 'open' && facts.run?.state === 'failed' && unaskedTake(facts);
  if (!facts.run || (isOn && willRetry)) return true;

  const wanted = isOn ? labelsFor(facts) : [];
  const added = addedLabels(history);
  const writes = [
    ...added.filter((label) => !wanted.includes(label)).map((label) => ({ kind: 'remove-label', label })),
    ...wanted.filter((label) => !added.includes(label)).map((label) => ({ kind: 'add-label', label })),
  ] as Extract<Ask['write'], { label: string }>[];
  const { id: runId, authority } = runById(ledger, facts.run.id);
  const now = ledger.now();
  for (const write of writes) {
    const last = history.findLast(({ label }) => label === write.label)?.intent;
    if (last?.state === 'failed' && now - last.createdAt < RETRY_FAILED_MS) continue;
    const ask: Ask = {
      write,
      actor: 'skep',
      authority,
      repoId: itemById(ledger, itemId).repoId,
      itemId,
      runId,
    };
    // What the gate would hold or refuse is asked for later, if it is still true by then.
    if (askGate(ledger, { ...ask, createdAt: now }).outcome === 'allow') submit(ledger, ask);
  }
  return wanted.length + added.length > 0;
}

/** The issues that a run has now, or that have a pull request of Skep's open. */
function issuesInHand({ db }: Ledger): number[] {
  const live = db.select({ id: runs.itemId }).from(runs).where(inArray(runs.state, LIVE_STATES)).all();
  const inReview = db
    .select({ id: runs.itemId })
    .from(items)
    .crossJoin(runs)
    .where(and(isNotNull(items.runId), eq(items.state, 'open'), eq(runs.id, items.runId)))
    .all();
  return [...live, ...inReview].flatMap(({ id }) => id ?? []);
}

function labelledIssues({ db }: Ledger): number[] {
  return db
    .selectDistinct({ id: items.id })
    .from(intents)
    .crossJoin(items)
    .where(and(isLabelIntent, eq(items.id, intents.itemId), like(items.labels, '%"skep/%')))
    .all()
    .map(({ id }) => id);
}

/** With `governor.stage_labels`, shows on the forge which issues Skep has. Switched off, it only takes its labels back. */
export function startStageLabels(ledger: Ledger): () => void {
  let followed: Set<number> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  function pass(): void {
    timer = undefined;
    if (!ledger.settings.loaded) return;
    try {
      followed ??= new Set(labelledIssues(ledger));
      if (ledger.settings.current.governor.stage_labels)
        for (const id of issuesInHand(ledger)) followed.add(id);
      for (const id of followed) if (!relabel(ledger, id)) followed.delete(id);
    } catch (error) {
      ledger.log.error({ err: error }, 'The stage labels could not be brought up to date');
    }
  }

  function wake(): void {
    const isIdle = followed?.size === 0 && !ledger.settings.current.governor.stage_labels;
    if (!isClosed && !isIdle) timer ??= setTimeout(pass, GATHER_MS);
  }
  ledger.store.watch([standings, intents, flags, pausedRepos], wake);
  ledger.settings.onChange(wake);
  wake();
  return () => {
    isClosed = true;
    clearTimeout(timer);
  };
}
