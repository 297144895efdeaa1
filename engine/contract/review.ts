import { z } from 'zod';
import { body, call, commitSha, page, view } from './define.ts';
import type { Diff } from './diff.ts';
import type { ForgeCheck, ItemRow } from './items.ts';
import type { Finding, RunState } from './runs.ts';
import type { Alert } from './sentinel.ts';
import type { Verdict } from './tools.ts';

export const PERSPECTIVES = ['correctness', 'security', 'intent', 'style', 'docs'] as const;
/** `whole` is the one review that covers them all. */
export type Perspective = (typeof PERSPECTIVES)[number] | 'whole';

export interface AgentReview {
  run: string;
  perspective: Perspective;
  backend: string;
  model: string | null;
  state: RunState;
  /** Null until its run has ended with one. */
  verdict: Verdict | null;
  summary: string;
  findings: Finding[];
  at: number;
}

/** Of each perspective, the latest that gave a verdict. */
export function standingReviews(reviews: AgentReview[]): AgentReview[] {
  const judged = reviews.filter(({ verdict }) => verdict);
  return [...new Map(judged.map((review) => [review.perspective, review])).values()];
}

/** All that is on record about one commit of a pull request. */
export interface Evidence {
  sha: string;
  at: number;
  /** The commit whose reviews and approval count for this one, if it is only that commit brought up to date by Skep. */
  follows: string | null;
  writer: {
    name: string;
    run: string | null;
    role: string | null;
    backend: string | null;
    model: string | null;
  };
  alerts: Alert[];
  /** The owner wrote it, so its alerts block nothing. */
  alertsAreNotes: boolean;
  isVersionBump: boolean;
  reviews: AgentReview[];
  /** Trusted people's verdicts on the forge. */
  opinions: { author: string; verdict: string }[];
  /** As they stood when it was merged or replaced; for the present head, as they are now. */
  checks: ForgeCheck[] | null;
  verifications: {
    result: 'passed' | 'failed' | 'skipped';
    command: string | null;
    where: 'alone' | 'train';
    with: number[];
    at: number;
  }[];
  acceptedAt: number | null;
  clearedAt: number | null;
  approvedAt: number | null;
  /** What a gate in shadow mode would have held it for. */
  wouldHold: string[];
  merged: { by: 'owner' | 'approval' | 'level' | 'forge'; at: number } | null;
}

/** Why the train left a commit behind. `base` is no fault of its own, and lapses when the base changes. */
export interface HeldBack {
  cause: 'conflict' | 'fails' | 'base' | 'duplicate' | 'updates' | 'rewound';
  why: string;
  /** The tree of the base on which it was tried. */
  onto: string;
  output?: string;
}

export interface PullDetail {
  /** Newest first. The first is the present head, once the sentinel has read it. */
  heads: Evidence[];
  /** The commit that the owner last looked at, if that is not the present one. */
  lastSeen: string | null;
  /** The run that carries it on in another pull request. */
  adoptedBy: string | null;
  rounds: { used: number; most: number };
}

export const BOARD_COLUMNS = [
  'unreviewed',
  'reviewing',
  'changes-requested',
  'fixing',
  'needs-you',
  'approved',
  'merged',
  'abandoned',
] as const;
export type BoardColumn = (typeof BOARD_COLUMNS)[number];

export interface ReviewRow extends ItemRow {
  column: BoardColumn;
  /** Why it stands where it does in the queue. */
  reasons: string[];
  findings: Record<Finding['priority'], number>;
  reviewers: string[];
  rounds: number;
  alerts: number;
  isVersionBump: boolean;
  size: { files: number; lines: number } | null;
}

/** Of open pull requests. */
export interface ReviewCounts {
  open: number;
  columns: Record<BoardColumn, number>;
}

export interface TrainCar {
  item: string;
  title: string;
  state: 'testing' | 'merging' | 'updating' | 'waiting';
  /** Null until a test has been timed in this repository. */
  estimateAt: number | null;
  /** It has been in the train for hours. */
  stalled: boolean;
  why: string;
}

export interface TrainRow {
  /** The repository and the branch. */
  id: string;
  repo: string;
  base: string;
  /** In the order in which they merge. */
  cars: TrainCar[];
  /** What it is doing or waiting for, in plain words. */
  why: string;
  /** Shows its tests. */
  terminal: string;
  /** The base went red after these were merged. */
  stopped: { why: string; pulls: string[]; revertRun: string | null } | null;
}

const item = z.string().describe('A pull request, or the issue that Skep made it for');
const head = { item, headSha: commitSha };
/** The same commit aimed at another branch is another change, so a yes names both. */
const change = {
  ...head,
  baseRef: z
    .string()
    .optional()
    .describe("The branch that it must still target; by default, the run's base or the default branch"),
};
const train = { repo: z.string(), base: z.string().optional().describe('By default, the default branch') };

/** Each is tried by itself. */
function several<Shape extends z.ZodRawShape>(shape: Shape): z.ZodArray<z.ZodObject<Shape, z.core.$strict>> {
  return z.array(z.strictObject(shape)).min(1).max(200);
}

export interface BulkResult {
  item: string;
  refusal: string | null;
}

export const reviewCalls = {
  'pulls.get': call<PullDetail>()("Read a pull request's reviews, alerts and evidence", { item }),
  'pulls.accept': call()("Let agents read this version of an outsider's pull request, and run its code", {
    ...change,
    digest: z.string(),
  }),
  'pulls.review': call<{ run: string }>()('Have an agent review this commit, or review it again', head),
  'pulls.postReview': call()("Post this commit's review as a comment", head),
  'pulls.repair': call<{ run: string }>()("Send Skep's pull request back to its agent, with what is wrong", {
    ...head,
    note: body.trim().optional(),
  }),
  'pulls.clearAlerts': call()("Clear the sentinel's alerts for this commit", change),
  'pulls.approve': call<BulkResult[]>()(
    'Let Skep merge these commits once each has passed on top of its base',
    { pulls: several(change) },
  ),
  'pulls.reject': call<BulkResult[]>()('Keep Skep from merging these commits, or take back your approval', {
    pulls: several(head),
  }),
  'pulls.seen': call()('Note that you have looked at this commit', head),
  'pulls.diffSince': call<Diff>()(
    "What changed between two commits of a pull request, apart from its base's own changes",
    { ...head, since: commitSha },
  ),
  'train.list': call<TrainRow[]>()('List the merge trains', {}),
  'train.resume': call()('Start a stopped train again', train),
};

export const reviewViews = {
  pull: view<never, PullDetail | null>()({ item }),
  /** Open pull requests in the order to review them. With a column, also those that ended in the last week. */
  reviewQueue: view<ReviewRow, { total: number; bumps: number }>()({
    column: z.enum(BOARD_COLUMNS).optional(),
    repo: z.string().optional(),
    bumps: z.boolean().optional().describe('Only the version bumps that can be approved together'),
    ...page,
  }),
  reviewCounts: view<never, ReviewCounts>()({ repo: z.string().optional() }),
  trains: view<TrainRow, null>()({}),
};
