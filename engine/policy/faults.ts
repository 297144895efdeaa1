import type { TrialMerge } from '../contract/items.ts';
import { hasRight } from '../contract/levels.ts';
import type { Stage } from '../contract/stages.ts';
import type { Entry, ItemFacts, Opinion } from './facts.ts';
import { checksNamed } from './obstacles.ts';
import { REVIEWER, reviewStateOf } from './reviews.ts';

/** Forges say "not mergeable" for a few seconds after any push while they work it out. */
export const CONFLICT_PATIENCE_MS = 10_000;
/** The base may have moved since git found no conflict, and the forge's answer would not change. */
const NO_CONFLICT_KEEPS_MS = 10 * 60_000;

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

function presentTrial({ trialMerge, unmergeableSince, pull }: Entry): TrialMerge | null {
  return trialMerge?.since === unmergeableSince && trialMerge.baseRef === pull?.baseRef ? trialMerge : null;
}

/** From when git is to be asked about a forge's "not mergeable" that may mean something else. */
export function trialMergeAt(pull: Entry): number | undefined {
  if (!pull.pull?.mayBeChecking) return undefined;
  const trial = presentTrial(pull);
  if (!trial) return conflictAt(pull);
  return trial.conflicts ? undefined : trial.at + NO_CONFLICT_KEEPS_MS;
}

/** The forge will not merge it, although git finds no conflict. */
export function isStuckOnForge(pull: Entry): boolean {
  return presentTrial(pull)?.conflicts === false;
}

function hasConflict({ base }: ItemFacts, pull: Entry, now: number): boolean {
  if (pull.head?.heldBack?.cause === 'conflict') return true;
  // Git has just merged it onto this very base, and a busy forge has yet to find that out.
  if (base !== null && pull.head?.testedOnto === base.tree) return false;
  if (pull.pull?.mayBeChecking) return presentTrial(pull)?.conflicts === true;
  return (conflictAt(pull) ?? Infinity) <= now;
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
  if (hasConflict(facts, pull, now))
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
