import { and, eq, gt } from 'drizzle-orm';
import type { Write } from '../contract/intents.ts';
import type { HeldBack } from '../contract/review.ts';
import { tryMerge } from '../git/merge.ts';
import { record } from '../ledger/audit.ts';
import { findBase, updateHead } from '../ledger/heads.ts';
import { askGate, intentById, submit } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { STALL_MS } from '../policy/clearance.ts';
import type { ItemFacts } from '../policy/facts.ts';
import { isTrustedBump } from '../policy/reviews.ts';
import { intents, type Intent } from '../store/tables/intents.ts';
import { items, standings } from '../store/tables/items.ts';
import type { Car, Line } from './cars.ts';
import type { Pass } from './pass.ts';

const UPDATE_PATIENCE_MS = 5 * 60_000;

export function holdBack(
  { ledger, line, base }: Pass,
  { pull }: Car,
  heldBack: Omit<HeldBack, 'onto'>,
): void {
  ledger.store.write(() => {
    updateHead(ledger, pull.id, pull.head.sha, {
      heldBack: { ...heldBack, onto: base.tree },
      testedOnto: null,
    });
    const text = `The merge train left it behind. ${heldBack.why}`;
    record(ledger, { actor: 'skep', action: 'train.held-back', repoId: line.repoId, itemId: pull.id, text });
  });
}

/** True once it is done. What the gate would not pass is not asked for, so that a wait leaves no trail of refusals. */
async function perform(pass: Pass, car: Car, write: Write): Promise<boolean> {
  const { pull, by } = car;
  const { ledger, line, signal } = pass;
  const ask = {
    write,
    actor: 'skep',
    authority: by,
    repoId: line.repoId,
    itemId: pull.id,
    runId: null,
  } as const;
  const verdict = askGate(ledger, { ...ask, createdAt: ledger.now() });
  if (verdict.outcome !== 'allow') {
    pass.say(`#${pull.number}: ${verdict.reason}`);
    await pass.remote.refresh(pull);
    return false;
  }
  let intent: Intent = submit(ledger, ask);
  // One that lacks a permission waits on its own row, and the train goes on without it.
  while (intent.state === 'pending' && !intent.lacks) {
    await ledger.store.changed([intents], signal);
    signal.throwIfAborted();
    intent = intentById(ledger, intent.id);
  }
  if (intent.state === 'failed' && write.kind === 'update-branch')
    holdBack(pass, car, { cause: 'updates', why: `It could not be brought up to date. ${intent.reason}` });
  return intent.state === 'done';
}

/** Gitea keeps the result of a check that broke down, or took a rename for a conflict, until there is a push. */
async function haveCheckedAgain(pass: Pass, car: Car): Promise<void> {
  const { ledger, line, remote } = pass;
  const { id, head, number } = car.pull;
  const { item, work } = ledger.facts.factsOf(id);
  if (!item.mergeFailure || !item.pull?.mayBeChecking || head.updates >= work.train.updates) return;
  const { sha } = findBase(ledger, line.repoId, line.branch)!;
  const { mirror } = remote;
  if ((await mirror.isAncestor(sha, head.sha)) || !(await tryMerge(mirror, sha, head.sha)).tree) return;
  pass.say(`Bringing #${number} up to date, so that the forge checks it again.`, 'updating', [car]);
  await perform(pass, car, { kind: 'update-branch', headSha: head.sha });
}

/** The gate reads the base again, and refuses unless it then holds just the files of `onto`. */
export async function mergeCar(pass: Pass, car: Car, onto: string): Promise<boolean> {
  const { id, head, number } = car.pull;
  updateHead(pass.ledger, id, head.sha, { testedOnto: onto });
  pass.say(`Merging #${number}.`, 'merging', [car]);
  const isMerged = await perform(pass, car, {
    kind: 'merge',
    headSha: head.sha,
    baseRef: pass.line.branch,
    method: pass.repo.merge,
  });
  if (!isMerged) await haveCheckedAgain(pass, car);
  return isMerged;
}

export async function updateCar(pass: Pass, car: Car): Promise<boolean> {
  const { ledger, line, remote } = pass;
  const { id, head, number } = car.pull;
  const asked = ledger.db
    .select()
    .from(intents)
    .where(
      and(eq(intents.itemId, id), eq(intents.state, 'done'), gt(intents.createdAt, head.approvedAt ?? 0)),
    )
    .all()
    .find(({ write }) => write.kind === 'update-branch' && write.headSha === head.sha);
  pass.say(`Bringing #${number} up to date.`, 'updating', [car]);
  // GitHub accepts the request and does the work later.
  if (asked && ledger.now() - asked.createdAt < UPDATE_PATIENCE_MS)
    return remote.refresh(car.pull).then(() => false);
  if (!asked && head.updates < car.facts.work.train.updates)
    return perform(pass, car, { kind: 'update-branch', headSha: head.sha });
  const why = asked
    ? 'the forge did not bring it up to date'
    : `has been brought up to date ${head.updates === 1 ? 'once' : `${head.updates} times`}`;
  holdBack(pass, car, { cause: 'updates', why: `It is behind ${line.branch}, and ${why}.` });
  return true;
}

/** Its checks may run on after a push or the owner has taken it out. */
function isStillAboard({ item, work }: ItemFacts): boolean {
  const { head, own } = item;
  if (!head) return true;
  const goesUnasked = !head.rejectedAt && work.level === 6 && (own || isTrustedBump(item, work));
  return !head.heldBack && (head.approvedAt !== null || goesUnasked);
}

/** The pull request that the train has brought up to date and now waits for. Merging another would undo that. */
export function carInFront(ledger: Ledger, { repoId, branch }: Line): ItemFacts | undefined {
  const { db, now } = ledger;
  return db
    .select({ id: items.id, write: intents.write, stage: standings.stage })
    .from(items)
    .crossJoin(intents)
    .innerJoin(standings, eq(standings.id, items.id))
    .where(
      and(
        eq(items.repoId, repoId),
        eq(items.state, 'open'),
        eq(items.kind, 'pr'),
        eq(intents.itemId, items.id),
        eq(intents.actor, 'skep'),
        gt(intents.createdAt, now() - STALL_MS),
      ),
    )
    .all()
    .filter(
      ({ write, stage }) => write.kind === 'update-branch' && (stage === 'checking' || stage === 'train'),
    )
    .map(({ id }) => ledger.facts.factsOf(id))
    .find((facts) => facts.item.pull?.baseRef === branch && isStillAboard(facts));
}
