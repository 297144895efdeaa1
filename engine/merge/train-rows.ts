import { eq } from 'drizzle-orm';
import { uniqBy } from 'es-toolkit';
import { itemRef } from '../contract/references.ts';
import type { TrainCar, TrainRow } from '../contract/review.ts';
import { findBase } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRun, repoById } from '../ledger/lookup.ts';
import { STALL_MS } from '../policy/clearance.ts';
import type { ItemFacts } from '../policy/facts.ts';
import { standings } from '../store/tables/items.ts';
import { pullsOn } from './cars.ts';
import { carInFront } from './moves.ts';
import { trainTerminal, usualTestMs } from './tester.ts';
import type { Train } from './train.ts';

/** Null for a train with nothing to show, as after a merge whose base is only being watched. */
export function trainRow(ledger: Ledger, { line, doing }: Train): TrainRow | null {
  const { name } = repoById(ledger, line.repoId);
  const base = findBase(ledger, line.repoId, line.branch);
  const front = carInFront(ledger, line);
  const underWay = (doing?.pullIds ?? [])
    .map((id) => ledger.facts.factsOf(id))
    .filter(({ item }) => item.state === 'open');
  const aboard = uniqBy(
    [...underWay, ...(front ? [front] : []), ...pullsOn(ledger, line, ['merge'])],
    ({ item }) => item.id,
  );
  const testMs = usualTestMs(ledger, line.repoId);

  function carOf({ item, work }: ItemFacts, position: number): TrainCar & { stage: string } {
    const { since, stage, standing } = ledger.db
      .select()
      .from(standings)
      .where(eq(standings.id, item.id))
      .get()!;
    const isUnderWay = position < underWay.length;
    const state = isUnderWay ? doing!.state : item.id === front?.item.id ? 'updating' : 'waiting';
    const isTesting = doing?.state === 'testing';
    const testsAhead = isUnderWay
      ? Number(isTesting)
      : Number(isTesting) + Math.floor((position - underWay.length) / work.train.batch) + 1;
    // Nobody can say how long the forge's checks, or whatever the train waits for, will take.
    const isMoving = position < aboard.length && !front && !item.rules?.strict && doing?.state !== 'waiting';
    return {
      item: item.ref,
      title: item.title,
      stage,
      state,
      estimateAt:
        isMoving && testMs !== null ? Math.round((doing?.since ?? ledger.now()) + testsAhead * testMs) : null,
      stalled: ledger.now() - since > STALL_MS + work.train.soak,
      why: isUnderWay ? doing!.why : standing.why,
    };
  }

  const cars = uniqBy([...aboard, ...pullsOn(ledger, line, ['watch-base'])], ({ item }) => item.id)
    .map(carOf)
    .filter(({ stage }, position) => position < aboard.length || stage === 'train')
    .map(({ stage: _, ...car }) => car);
  const stopped = base?.stopped;
  // A revert whose commits the owner has discarded can be made again.
  const revert = stopped?.revertRun ? findRun(ledger, stopped.revertRun) : undefined;
  if (cars.length === 0 && !stopped && !doing) return null;
  return {
    id: `${name} ${line.branch}`,
    repo: name,
    base: line.branch,
    cars,
    why: doing?.why ?? stopped?.why ?? cars[0]!.why,
    terminal: trainTerminal(line),
    stopped: stopped
      ? {
          why: stopped.why,
          pulls: (base.landing?.pulls ?? []).map((number) => itemRef(name, number)),
          revertRun: revert?.headSha ? revert.id : null,
        }
      : null,
  };
}
