import type { Actor, Authority, Write } from '../contract/intents.ts';
import type {
  AuthorKind,
  ForgeCheck,
  ItemKind,
  ItemState,
  MergeRules,
  Opinion,
  PullFacts,
  TrialMerge,
} from '../contract/items.ts';
import type { Outcome } from '../contract/recipes.ts';
import type { HeldBack, Perspective } from '../contract/review.ts';
import type { Alert } from '../contract/sentinel.ts';
import type { Todo } from '../contract/stages.ts';
import type { Verdict } from '../contract/tools.ts';
import type { RunState, RunStep, RunWait, Verification } from '../contract/runs.ts';
import type { WorkRules } from './work-rules.ts';

export type { Opinion };

/** What the sentinel saw in one commit of a pull request, and what has been decided about it since. */
export interface HeadFacts {
  sha: string;
  at: number;
  /** Itself, or the commit that it follows from by nothing but Skep's own updates from the base. */
  origin: string;
  originAt: number;
  updates: number;
  alerts: Alert[];
  isBump: boolean;
  paths: string[];
  acceptedAt: number | null;
  clearedAt: number | null;
  approvedAt: number | null;
  rejectedAt: number | null;
  testedOnto: string | null;
  heldBack: HeldBack | null;
  sentBack: string[];
  expects: string[];
}

export interface ReviewFacts {
  run: RunFacts;
  perspective: Perspective;
  /** Null unless its run has ended well. */
  verdict: Verdict | null;
}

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
  /** Level 6 accepted it, and no person has. */
  selfAccepted: boolean;
  /** The owner declined this issue, and has not pressed Fix since. */
  declined: boolean;
  /** Why the owner marked it needs-human. */
  humanNote: string | null;
  /** A move of Skep's that fails every time. */
  trouble: { todo: Todo; why: string } | null;
  labels: string[];
  /** Has write access, or is on the allow-list. */
  authorTrusted: boolean;
  digest: string;
  acceptedDigest: string | null;
  /** Skep's own pull request, by its records. */
  own: boolean;
  pull: PullFacts | null;
  /** Null until the sentinel has read the present head. */
  head: HeadFacts | null;
  /** The present head is unread, and the owner had approved the last that was read. That may still hold. */
  mayBeApproved: boolean;
  opinions: Opinion[];
  checks: ForgeCheck[] | null;
  rules: MergeRules | null;
  unmergeableSince: number | null;
  trialMerge: TrialMerge | null;
  /** Writes to it that are still in the outbox, with the reason if they are late, and any permission they lack. */
  outgoing: { write: Write; actor: Actor; reason: string | null; lacks: string | null }[];
  /** Why the latest attempt to merge this head did not work. */
  mergeFailure: string | null;
}

export interface RunFacts {
  id: string;
  role: string;
  outcome: Outcome;
  authority: Authority;
  state: RunState;
  endedAt: number | null;
  /** It ended in a way that the governor must not undo. */
  final: boolean;
  /** What it merged was a part, and the rest may be taken unasked. */
  leftRest?: boolean;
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
  repairs: number;
  repairedSha: string | null;
  feedbackHeard: string[];
}

/** An item with everything that bears on it. `item` is the same object as `issue` or `pull`. */
export interface ItemFacts {
  item: Entry;
  /** For a pull request, the issue that Skep made it for. */
  issue: Entry | null;
  /** For an issue, Skep's open pull request for it. */
  pull: Entry | null;
  /** Skep has another pull request open for `issue`, and that is the one on its row. */
  hasNewerPull: boolean;
  /** The run that opened `pull`, or else the issue's latest. */
  run: RunFacts | null;
  /** How many of the issue's runs have failed since the owner last un-parked it. */
  failures: number;
  /** How the verify command ended on the commit that the run pushed. */
  verified: Verification['result'] | null;
  /** Open pull requests by people that say they close `issue`. */
  rivals: { number: number; trusted: boolean }[];
  /** Agents' reviews of the present head of `pull`, oldest first. */
  reviews: ReviewFacts[];
  /** The run that carries on a person's `pull`, while it works or has a pull request that was not closed. */
  adopter: { run: string; isMerged: boolean } | null;
  /** The branch that `pull` goes into, if it has been read. */
  base: { tree: string; failing: string[]; hasChecks: boolean; stopped: string | null } | null;
  defaultBranch: string | null;
  work: WorkRules;
  /** The account that Skep acts as. */
  viewer: string | null;
  /** What `issue` depends on and is not known to be closed, the forge's own links first. */
  blockers: { name: string; unknown: boolean }[];
  /** If `issue` depends on itself, the names along the way, from it and back to it. */
  cycle: string[] | null;
  children: { total: number; open: number };
}
