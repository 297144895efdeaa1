import type { Ask } from '../../contract/conversation.ts';
import type { Move } from '../../contract/decide.ts';
import type { Standing } from '../../contract/items.ts';
import type { Concern } from '../../contract/runs.ts';
import type { ItemFacts, RunFacts } from '../facts.ts';
import { isLive } from '../obstacles.ts';

/** An item as it stands, with the open request of its run if there is one. */
export interface Situation {
  facts: ItemFacts;
  standing: Standing;
  ask: (Ask & { id: number }) | null;
}

/** All that a decision rests on. */
export interface Case extends Situation {
  /** Why its run's commit has not been pushed. */
  concerns: Concern['kind'][];
  /** The number of an older open issue that says the same. */
  original: number | null;
  /** What Skep has decided about this same matter before. */
  tried: Move[];
}

export interface Proposal {
  move: Move;
  rule: string;
  why: string;
  /** For an agent, in the owner's name. */
  message: string | null;
}

export interface Refusal {
  move: null;
  rule: string;
  why: string;
}

export const PUSH = 'push';

/** The run that writes the item's change, while it has the item. */
export function liveRun({ facts: { run } }: Situation): RunFacts | null {
  return run && isLive(run.state) ? run : null;
}

/** What a decision is about. A new question or a new commit is a new matter. */
export function matterOf(situation: Situation): string {
  if (situation.ask) return `question ${situation.ask.id}`;
  return liveRun(situation)?.waitsFor === 'approval' ? PUSH : (situation.facts.pull?.pull?.headSha ?? '');
}
