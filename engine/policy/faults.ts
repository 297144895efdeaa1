import { hasRight } from '../contract/levels.ts';
import type { Stage } from '../contract/stages.ts';
import type { Entry, ItemFacts, Opinion } from './facts.ts';
import { checksNamed } from './obstacles.ts';
import { REVIEWER, reviewStateOf } from './reviews.ts';

/** Forges say "not mergeable" for a few seconds after any push while they work it out. */
export const CONFLICT_PATIENCE_MS = 10_000;

/** Something wrong with the present head that its author could mend. */
export interface Fault {
  kind: 'conflict' | 'fails-on-base' | 'checks' | 'feedback' | 'review';
  /** Tells it from a later fault of the same kind. */
  key: string;
  stage: Stage;
  why: string;
}

export function conflictAt({ unmergeableSince }: Entry): number | undefined {
  return unmergeableSince === null ? undefined : unmergeableSince + CONFLICT_PATIENCE_MS;
}

/** Failed checks that do not fail on the base too. */
export function ownFailures({ base }: ItemFacts, pull: Entry): string[] {
  return checksNamed(pull, 'failed').filter((name) => !base?.failing.includes(name));
}

/** Trusted people's reviews that ask for something, and that the agent has not been told of. */
export function unheardOpinions({ run }: ItemFacts, { opinions }: Entry): Opinion[] {
  return opinions.filter(({ id, asks }) => asks && !run?.feedbackHeard.includes(id));
}

export function faultsOf(facts: ItemFacts, pull: Entry, now: number): Fault[] {
  const faults: Fault[] = [];
  const add = (kind: Fault['kind'], stage: Stage, why: string, detail: string[] = []): unknown =>
    faults.push({ kind, stage, why, key: [kind, ...detail].join(' ') });
  const heldBack = pull.head?.heldBack;
  // Git has just merged it onto this very base, and a busy forge has yet to find that out.
  const isKnownToFit = facts.base !== null && pull.head?.testedOnto === facts.base.tree;
  if (heldBack?.cause === 'conflict' || (!isKnownToFit && (conflictAt(pull) ?? Infinity) <= now))
    add('conflict', 'conflict', `#${pull.number} conflicts with ${pull.pull?.baseRef}.`);
  if (heldBack?.cause === 'fails') add('fails-on-base', 'checks-failed', heldBack.why);
  const failed = ownFailures(facts, pull);
  // All of them are waited for, so that one round hears of every failure.
  if (failed.length > 0 && !pull.checks?.some(({ state }) => state === 'pending'))
    add('checks', 'checks-failed', `Failed: ${failed.join(', ')}.`);
  const unheard = unheardOpinions(facts, pull);
  for (const opinion of pull.own ? pull.opinions : []) {
    // Telling the agent is no answer. A new commit is, and so is the owner's approval.
    const isUnanswered =
      opinion.asks && pull.head?.sentBack.includes(`feedback ${opinion.id}`) && !pull.head.approvedAt;
    if (unheard.includes(opinion) || isUnanswered)
      add('feedback', 'in-review', `${opinion.author} has reviewed it.`, [opinion.id]);
  }
  const isGateOn = facts.work.review.gate === 'on' || facts.work.level < 6;
  if (isGateOn && !pull.head?.approvedAt && reviewStateOf(facts).state === 'changes')
    add('review', 'in-review', 'The reviewer asks for changes.');
  return faults;
}

/** Why Skep does not send these faults back to the agent by itself, or null if it does. */
export function repairObstacle({ run, work }: ItemFacts, { head }: Entry, faults: Fault[]): string | null {
  if (!run) return '';
  if (run.state !== 'done') return `Its last repair ${run.state === 'failed' ? 'failed' : 'was stopped'}.`;
  if (faults.every(({ key }) => head?.sentBack.includes(key)))
    return 'Its agent was told, and changed nothing.';
  // The owner's click began the work, but at the lowest levels nothing more starts without another.
  const mayGoOn =
    run.authority === 'owner'
      ? hasRight(REVIEWER, work.level, 'comment')
      : hasRight(run.role, work.level, 'held');
  if (!mayGoOn || work.review.rounds === 0) return '';
  return run.repairs >= work.review.rounds ? `It has been back to its agent ${run.repairs} times.` : null;
}
