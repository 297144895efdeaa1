import { z } from 'zod';
import { body, call, commitSha, page, view } from './define.ts';

/** A delivery that nobody answers leaves the list after this many days, unless its end-to-end test went wrong. */
export const DELIVERY_DAYS = 7;

/** `not-run` is a test that could not be started or finished, which is neither a pass nor a failure. */
export type EndToEnd = 'due' | 'passed' | 'failed' | 'not-run';

/** One of Skep's pull requests, after its merge. */
export interface DeliveryRow {
  /** The pull request, such as `acme/api#13`. */
  id: string;
  title: string;
  issue: string | null;
  run: string;
  mergedAt: number;
  /** What its agent said was left to do. */
  remaining: string | null;
  /** Null where the repository has no such command. `output` is kept only when it went wrong. */
  e2e: { state: EndToEnd; sha: string | null; output: string | null } | null;
}

/** An ended run with work that is in no open or merged pull request. */
export interface UnshippedRow {
  /** The run. */
  id: string;
  repo: string;
  item: string | null;
  title: string;
  /** Why it stopped short. */
  why: string;
  /** What there is, in words, such as "2 unpushed commits". */
  holds: string;
  endedAt: number;
  /** Why it cannot be shipped now; null when it can. */
  obstacle: string | null;
}

const item = z.string().describe('The pull request, such as acme/api#13');

export const deliveryCalls = {
  'deliveries.list': call<DeliveryRow[]>()(
    "List Skep's merged pull requests that you have not answered",
    page,
  ),
  'deliveries.verify': call()('Say that a merged pull request did the job', { item }),
  'deliveries.dismiss': call()('Take a merged pull request off the list, with no verdict', { item }),
  'deliveries.notComplete': call<{ run: string }>()(
    "Reopen a merged pull request's issue, and start a run on what is missing",
    { item, note: body.trim().min(1, 'Say what is missing') },
  ),
  'deliveries.retest': call()('Run the end-to-end command again', { item }),
  'deliveries.adopt': call<{ run: string }>()(
    "Carry on a person's pull request in a new one, if its head is still this commit",
    { item, headSha: commitSha, note: body.trim().optional().describe('What the agent is to do') },
  ),
  'deliveries.revert': call<{ run: string }>()('Open a pull request that undoes what stopped a merge train', {
    repo: z.string(),
    base: z.string().optional().describe('By default, the default branch'),
  }),
};

export const deliveryViews = {
  /** Those whose end-to-end test went wrong come first, then the newest. Only they count as `failed`. */
  deliveries: view<DeliveryRow, { total: number; failed: number }>()(page),
  /** Newest first. */
  unshipped: view<UnshippedRow, { total: number }>()(page),
};
