import type { Move } from '../../contract/decide.ts';
import type { Concern } from '../../contract/runs.ts';
import { faultsOf, repairObstacle, type Fault } from '../faults.ts';
import { isPublishing } from '../governor/supervise.ts';
import { MOST_FAILURES } from '../lanes.ts';
import { reviewStateOf } from '../reviews.ts';
import type { Case, Proposal } from './case.ts';
import { trustedRival } from './moves.ts';

interface Rule {
  id: string;
  move: Move;
  /** Its reason, where it applies. It is asked only where its move fits. */
  why(of: Case, faults: Fault[]): string | false;
  message?(of: Case): string | null;
}

/** A changed workflow may be just what was asked for, and only the owner can vouch for what was not scanned. */
const MENDABLE: Concern['kind'][] = ['secret', 'verify-failed', 'closes-others'];

/** Words for the agent would send a run that failed at its push through a needless turn. */
function afterFailure(advice: string): Rule['message'] {
  return ({ facts: { run } }) =>
    run && !isPublishing(run.step) ? `The last try failed: ${run.why} ${advice}` : null;
}

/** Not where its agent has heard of these faults to no purpose, or the owner stopped the repair. */
function isWorthARound({ facts }: Case, faults: Fault[]): boolean {
  return facts.run?.state === 'failed' || !repairObstacle(facts, facts.pull!, faults);
}

function mend(id: string, why: string, ...kinds: Fault['kind'][]): Rule {
  return {
    id,
    move: 'send-back',
    why: (of, faults) => faults.some(({ kind }) => kinds.includes(kind)) && isWorthARound(of, faults) && why,
  };
}

/** In order: what is no longer wanted, then what a run waits for, then what a pull request lacks. */
export const RULES: Rule[] = [
  {
    id: 'duplicate',
    move: 'duplicate',
    why: ({ original }) => `#${original} is older, and has the same title.`,
  },
  {
    id: 'finished-epic',
    move: 'finish',
    why: ({ standing }) => standing.stage === 'epic' && 'All of its parts are closed.',
  },
  {
    id: 'issue-closed',
    move: 'supersede',
    why: ({ facts: { issue } }) => issue?.state === 'closed' && `Its issue, #${issue.number}, is closed.`,
  },
  {
    id: 'already-merged',
    move: 'supersede',
    why: ({ facts: { pull } }) => pull?.head?.heldBack?.cause === 'duplicate' && pull.head.heldBack.why,
  },
  {
    id: 'covered',
    move: 'supersede',
    // A sound one stays, for the owner to compare: that a pull request names an issue does not make it better.
    why: (of, faults) =>
      faults.length > 0 &&
      trustedRival(of) !== null &&
      `It needs mending, and a person's pull request, #${trustedRival(of)}, covers its issue.`,
  },
  {
    id: 'rejected',
    move: 'decline',
    why: ({ facts, standing }) =>
      standing.stage === 'in-review' &&
      reviewStateOf(facts).state === 'reject' &&
      !facts.pull?.head?.approvedAt &&
      'The reviewer advises closing it.',
  },
  {
    id: 'choice',
    move: 'answer',
    why: ({ ask }) =>
      ask!.options.length > 1 && 'The agent has named its choices, and you still see the result.',
    message: () =>
      'Choose for yourself. Take the option that changes least and is easiest to undo, and say in your summary which you took, and why.',
  },
  {
    id: 'concerns',
    move: 'send-back',
    why: ({ concerns }) =>
      concerns.some((kind) => MENDABLE.includes(kind)) && 'Its commit should not be pushed as it is.',
  },
  {
    id: 'interrupted',
    move: 'retry',
    why: ({ standing }) => standing.stage === 'needs-you' && 'Its agent stopped early, and asks nothing.',
  },
  {
    id: 'parked',
    move: 'retry',
    why: ({ facts: { failures } }) =>
      failures >= MOST_FAILURES && `It has failed ${failures} times, so a smaller part may go better.`,
    message: afterFailure(
      'Do only the smallest useful part that you can get to pass, and say with describe_change what remains.',
    ),
  },
  {
    id: 'failed',
    move: 'retry',
    why: ({ standing }) =>
      standing.stage === 'failed' && 'Its run failed, and another try may get past that.',
    message: afterFailure('Find the cause first, and do not repeat what failed.'),
  },
  { id: 'stuck-step', move: 'reevaluate', why: () => "A step of Skep's own has failed several times." },
  mend('conflict', 'It conflicts with its base.', 'conflict'),
  mend('red', 'It fails its checks.', 'checks', 'fails-on-base'),
  mend('changes-asked', 'A review asks for changes.', 'feedback', 'review'),
  {
    id: 'behind',
    move: 'update',
    why: ({ standing }) => standing.stage === 'behind' && 'It cannot be merged while it is behind its base.',
  },
  {
    id: 'unheard-review',
    move: 'pass-on',
    why: () => 'The reviewer asks for changes, and its author has not seen that.',
  },
  {
    id: 'unreviewed',
    move: 'review',
    why: (_, faults) => faults.length === 0 && 'No reviewer has given a verdict on this commit.',
  },
];

/** What the first rule that applies would do, with one of these moves. */
export function byRule(of: Case, moves: Move[], now: number): Proposal | null {
  const faults = of.facts.pull ? faultsOf(of.facts, of.facts.pull, now) : [];
  for (const rule of RULES) {
    const why = moves.includes(rule.move) && rule.why(of, faults);
    if (why) return { move: rule.move, rule: rule.id, why, message: rule.message?.(of) ?? null };
  }
  return null;
}
