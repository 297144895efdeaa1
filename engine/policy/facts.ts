import type { Authority, Write } from '../contract/intents.ts';
import type {
  AuthorKind,
  ForgeCheck,
  ItemKind,
  ItemState,
  MergeRules,
  PullFacts,
} from '../contract/items.ts';
import type { RunState, RunStep, RunWait, Verification } from '../contract/runs.ts';
import type { WorkRules } from './work-rules.ts';

/** What is known of one issue or pull request. */
export interface Entry {
  id: number;
  ref: string;
  number: number;
  kind: ItemKind;
  state: ItemState;
  title: string;
  author: string;
  authorKind: AuthorKind;
  assignees: string[];
  createdAt: number;
  updatedAt: number;
  pinned: boolean;
  /** The owner left it out when raising the level. */
  keptBack: boolean;
  /** Its `hold` label is the level's, not a person's. */
  levelHold: boolean;
  labels: string[];
  /** Has write access, or is on the allow-list. */
  authorTrusted: boolean;
  digest: string;
  acceptedDigest: string | null;
  /** Skep's own pull request, by its records. */
  own: boolean;
  pull: PullFacts | null;
  checks: ForgeCheck[] | null;
  rules: MergeRules | null;
  unmergeableSince: number | null;
  /** Writes to it that are still in the outbox, with the reason if they are late. */
  outgoing: { write: Write; reason: string | null }[];
  /** Why the latest attempt to merge this head did not work. */
  mergeFailure: string | null;
}

export interface RunFacts {
  id: string;
  role: string;
  authority: Authority;
  state: RunState;
  endedAt: number | null;
  /** It ended in a way that the governor must not undo. */
  final: boolean;
  step: RunStep;
  waitsFor: RunWait | null;
  why: string;
  anyway: boolean;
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
  /** How many of the issue's runs have failed. */
  failures: number;
  /** How the verify command ended on the commit that the run pushed. */
  verified: Verification['result'] | null;
  /** Open pull requests by people that say they close `issue`. */
  rivals: { number: number; trusted: boolean }[];
  work: WorkRules;
  /** The account that Skep acts as. */
  viewer: string | null;
  /** What `issue` depends on and is not known to be closed, the forge's own links first. */
  blockers: { name: string; unknown: boolean }[];
  /** If `issue` depends on itself, the names along the way, from it and back to it. */
  cycle: string[] | null;
  children: { total: number; open: number };
}
