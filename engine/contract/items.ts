import { z } from 'zod';
import { body, call, commitSha, page, title, view } from './define.ts';
import type { Diff } from './diff.ts';
import type { Verification } from './runs.ts';
import type { Action, HistoryEntry } from './shared.ts';
import { OPEN_BANDS, type Band, type OutsideReason, type Pile, type Stage } from './stages.ts';

export type ItemKind = 'issue' | 'pr';
export type ItemState = 'open' | 'closed' | 'merged';

/**
 * - `accept`: show the raw text, from where `items.accept` pins it
 * - `watch`, `review`, `retry`, `stop`: as on the run named by `run`
 * - `fix-anyway`: `items.fix` with `anyway`
 * - `approve`, `withdraw`, `clear-alerts`, `accept-pull`, `ask-review`, `repair`: `pulls.approve`, `reject`,
 *   `clearAlerts`, `accept`, `review` and `repair`
 * - `adopt`: `deliveries.adopt`
 * - `decide`: `decide.preview`, then `decide.apply`
 * - `diff`: show the change of `pull`
 * - `pin`, `unpin`, `let-take`: `governor.pin` and `governor.release`
 * - `close`: `items.close` on `pull` if there is one, or else on the item
 * - `decline`, `duplicate`, `supersede`, `close-read`: `items.close` on the item, with `as`
 * - `needs-human`, `clear-human`: `items.needsHuman`
 * - `fix`, `merge`, `update`, `hold`, `release`, `direct`, `reevaluate`, `approve-workflows`: the `items.*` calls
 */
export type ItemActionId =
  | 'fix'
  | 'fix-anyway'
  | 'accept'
  | 'pin'
  | 'unpin'
  | 'let-take'
  | 'merge'
  | 'approve'
  | 'withdraw'
  | 'clear-alerts'
  | 'accept-pull'
  | 'ask-review'
  | 'repair'
  | 'adopt'
  | 'update'
  | 'diff'
  | 'hold'
  | 'release'
  | 'close'
  | 'decline'
  | 'duplicate'
  | 'supersede'
  | 'close-read'
  | 'direct'
  | 'needs-human'
  | 'clear-human'
  | 'decide'
  | 'reevaluate'
  | 'approve-workflows'
  | 'watch'
  | 'answer'
  | 'review'
  | 'retry'
  | 'stop';

export interface PullFacts {
  headSha: string;
  headRef: string;
  baseRef: string;
  fromFork: boolean;
  draft: boolean;
  /** Null while the forge cannot tell. False may be a passing state, so it never blocks a merge by itself. */
  mergeable: boolean | null;
  /** Set where the forge's false may only mean that it is still checking, or that its check went wrong. */
  mayBeChecking?: true;
  /** What the forge's own review rules say, where it has said. */
  review?: 'approved' | 'changes-requested' | 'required';
  /** Set when it lacks the tip of a base that demands it. */
  behind?: true;
  /** Set while it is in the forge's own merge queue. */
  queued?: true;
}

/** What git found in a pull request that its forge would not call mergeable. */
export interface TrialMerge {
  /** It holds only for the spell of being unmergeable that began then, and for this target. */
  since: number;
  baseRef: string;
  conflicts: boolean;
  at: number;
}

/** The part of a branch's rules that Skep holds a merge to, since forges may let an admin's token past them. */
export interface MergeRules {
  requiredChecks: string[];
  requiredApprovals: number;
  /** Counted by Skep, where the forge gives no verdict of its own. */
  approvals?: number;
  /** A pull request must contain the tip of its base. */
  strict: boolean;
}

/** A tie from one issue to another, which may be in another repository. */
export interface ItemLink {
  repo: string;
  number: number;
  /** As the forge last said; null for a tie that was only read from text. */
  open: boolean | null;
}

/** `skep` is what Skep or its agents opened, by Skep's records. */
export type AuthorKind = 'person' | 'bot' | 'skep';

export interface ForgeCheck {
  name: string;
  state: 'pending' | 'passed' | 'failed' | 'skipped';
  url: string | null;
  /** A fork's workflow, which starts only once a maintainer lets it. */
  awaitsApproval?: true;
}

/** A trusted person's review on the forge. */
export interface Opinion {
  id: string;
  author: string;
  verdict: 'approved' | 'changes-requested' | 'commented' | 'dismissed';
  sha: string | null;
  /** It has something for the author to act on. */
  asks: boolean;
}

/** What the one derivation says about an item. */
export interface Standing {
  stage: Stage;
  band: Band;
  /** Null once it is closed. */
  pile: Pile | null;
  /** Set exactly when the pile is `outside`. */
  outside: OutsideReason | null;
  mover: 'owner' | 'agent' | 'skep' | 'other' | 'nobody';
  why: string;
  /** The one action that belongs on the row. */
  lead: ItemActionId | null;
  actions: Action<ItemActionId>[];
  run: string | null;
  /** The item itself if it is a pull request, or Skep's pull request for it. `items.merge` takes these. */
  pull: { ref: string; number: number; headSha: string; baseRef: string } | null;
}

export interface ItemRow extends Standing {
  id: number;
  /** Such as `acme/api#12`. */
  ref: string;
  repo: string;
  number: number;
  kind: ItemKind;
  title: string;
  author: string;
  authorKind: AuthorKind;
  labels: string[];
  url: string | null;
  /** When it reached this stage. */
  since: number;
}

export interface ItemComment {
  id: string;
  author: string;
  /** Whether agents may read it. */
  trusted: boolean;
  body: string;
  createdAt: number;
}

export interface ItemDetail extends ItemRow {
  state: ItemState;
  body: string;
  /** Names this version of the title and body, for `items.accept`. */
  digest: string;
  comments: ItemComment[];
  assignees: string[];
  /** Writes to it that have not reached the forge, in words, with why they are late. */
  unsent: { id: number; text: string; reason: string | null }[];
  /** The rest is about `pull`. Null checks have not been read. */
  checks: ForgeCheck[] | null;
  verification: Verification | null;
  history: HistoryEntry[];
}

export const CLOSINGS = ['done', 'declined', 'duplicate', 'superseded', 'read'] as const;
export type Closing = (typeof CLOSINGS)[number];

/** Who hears a direction: a run at work, the run that mends Skep's pull request, or whichever takes the issue next. */
export type Directed = { reaches: 'run' | 'repair'; run: string } | { reaches: 'next-run'; run: null };

export interface Reevaluation {
  before: Stage;
  after: Stage;
  /** A sentence for each thing that is different now. */
  changes: string[];
  /** Where it stands now. */
  why: string;
}

/** An outsider's comment or image, which agents see only if the owner ticks it. */
export interface OutsiderPart {
  /** Names this version of it. */
  key: string;
  kind: 'comment' | 'image';
  author: string;
  createdAt: number;
  /** A comment's raw text, or an image's address. */
  text: string;
  ticked: boolean;
  /** Why it cannot be ticked. */
  disabled: string | null;
}

const item = z.string().describe('Such as acme/api#12');

export const itemCalls = {
  'items.list': call<ItemRow[]>()('List all open issues and pull requests', {}),
  'items.get': call<ItemDetail>()('Read an item and its comments from the forge', { item }),
  'items.diff': call<Diff>()('What a pull request changes, at one commit', { item, headSha: commitSha }),
  'items.create': call<{ item: string | null }>()('Open an issue; the item is null while the forge is away', {
    repo: z.string(),
    title,
    body: body.default(''),
  }),
  'items.fix': call<{ run: string }>()('Have an agent fix an issue', {
    item,
    anyway: z
      .boolean()
      .default(false)
      .describe('Even if it is assigned, filtered out, an epic or waits for another'),
  }),
  'items.accept': call()("Let agents read this version of an outsider's issue", { item, digest: z.string() }),
  'items.outsiders': call<OutsiderPart[]>()("List outsiders' comments and images on an issue", { item }),
  'items.tick': call()("Let agents see exactly these of outsiders' comments and images", {
    item,
    keys: z.array(z.string()).max(1000),
  }),
  'items.image': call<{ dataUrl: string }>()("Fetch an outsider's image to look at", {
    item,
    key: z.string(),
  }),
  'items.comment': call()('Comment on an item', { item, body: body.trim().min(1, 'Write the comment') }),
  'items.label': call()('Add or remove a label', {
    item,
    label: z.string().trim().min(1).max(50),
    on: z.boolean(),
  }),
  'items.hold': call()('Put an item on hold', { item }),
  'items.release': call()('Take an item off hold', { item }),
  'items.close': call()("Close a pull request, or an issue together with Skep's pull request for it", {
    item,
    as: z.enum(CLOSINGS).default('done'),
    of: z.string().trim().optional().describe('For duplicate and superseded: the other item, such as #12'),
    note: body.trim().optional().describe('Posted as a comment first'),
    pull: z.string().nullable().optional().describe('The pull request that you saw on it, or null for none'),
  }),
  'items.direct': call<Directed>()("Tell an item's agent what you want, now or when one next takes it", {
    item,
    text: body.trim().min(1, 'Write the direction'),
  }),
  'items.needsHuman': call()(
    'Mark an item as one that Skep neither takes nor merges unasked, or clear that',
    {
      item,
      on: z.boolean(),
      note: z.string().trim().max(300, 'The note holds at most 300 characters').optional(),
    },
  ),
  'items.reevaluate': call<Reevaluation>()('Read an item afresh, forget its failures, and say what changed', {
    item,
  }),
  'items.approveWorkflows': call()("Let a fork's waiting workflows run, if its head is still this commit", {
    item,
    headSha: commitSha,
  }),
  'items.update': call()("Merge the base into a pull request's branch, if its head is still this commit", {
    item,
    headSha: commitSha,
  }),
  'items.merge': call()('Merge a pull request, if its head is still this commit', {
    item,
    headSha: commitSha,
    baseRef: z
      .string()
      .optional()
      .describe("The branch to merge into; by default, the run's base or the default branch"),
  }),
};

export const itemViews = {
  /** Open items, those that need the owner first. An issue and its pull request share one row. */
  items: view<ItemRow, { total: number }>()({
    band: z.enum(OPEN_BANDS).optional(),
    repo: z.string().optional(),
    ...page,
  }),
  item: view<never, ItemDetail | null>()({ item }),
};
