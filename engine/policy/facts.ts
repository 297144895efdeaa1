import type { Write } from '../contract/intents.ts';
import type { ForgeCheck, ItemKind, ItemState, PullFacts } from '../contract/items.ts';
import type { RunState, RunStep, RunWait, Verification } from '../contract/runs.ts';

/** What is known of one issue or pull request. */
export interface Entry {
  id: number;
  ref: string;
  number: number;
  kind: ItemKind;
  state: ItemState;
  author: string;
  updatedAt: number;
  labels: string[];
  authorTrusted: boolean;
  digest: string;
  acceptedDigest: string | null;
  /** Skep's own pull request, by its records. */
  own: boolean;
  pull: PullFacts | null;
  checks: ForgeCheck[] | null;
  unmergeableSince: number | null;
  /** Writes to it that are still in the outbox, with the reason if they are late. */
  outgoing: { write: Write; reason: string | null }[];
  /** Why the latest attempt to merge this head did not work. */
  mergeFailure: string | null;
}

export interface RunFacts {
  id: string;
  state: RunState;
  step: RunStep;
  waitsFor: RunWait | null;
  why: string;
  baseBranch: string | null;
  /** The write that its current step waits for. */
  intentId: number | null;
  pushedSha: string | null;
  approvedSha: string | null;
  workspace: 'none' | 'present' | 'kept';
}

/** An item with everything that bears on it. `item` is the same object as `issue` or `pull`. */
export interface ItemFacts {
  item: Entry;
  /** For a pull request, the issue that Skep made it for. */
  issue: Entry | null;
  /** For an issue, Skep's open pull request for it. */
  pull: Entry | null;
  /** The run that opened `pull`, or else the issue's latest. */
  run: RunFacts | null;
  /** How the verify command ended on the commit that the run pushed. */
  verified: Verification['result'] | null;
  /** Open pull requests by people that say they close `issue`. */
  rivals: number[];
}
