import type { Actor, Authority, Write } from '../contract/intents.ts';
import { FALLBACK_ROLE, hasRight, type Right } from '../contract/levels.ts';
import type { ApprovalRule } from '../contract/merge-settings.ts';
import { ruleNames } from './approval-rules.ts';
import { clearanceOf } from './clearance.ts';
import type { ItemFacts, RunFacts } from './facts.ts';
import { isLevelsHold } from './holds.ts';
import {
  holdObstacle,
  isLive,
  mergeObstacle,
  supersededObstacle,
  trustObstacle,
  workflowObstacle,
} from './obstacles.ts';
import { folded } from './work-rules.ts';

export interface Request {
  /** Undefined until it is stored. */
  id?: number;
  write: Write;
  actor: Actor;
  authority: Authority;
  createdAt: number;
  approvedAt?: number | null;
}

export interface GateFacts {
  now: number;
  /** The repository's. */
  level: number;
  approvals: ApprovalRule[];
  /** Skep, or this repository. */
  paused: boolean;
  item: ItemFacts | null;
  /** The run that asks, if one does. */
  run: RunFacts | null;
}

/** A write that waits is judged again whenever a fact changes. A refusal is final. */
export type Verdict = { outcome: 'allow' } | { outcome: 'wait' | 'refuse'; reason: string };

/** A yes to a merge is about the state of things at the time, so it does not keep. */
export const MERGE_EXPIRY_MS = 10 * 60_000;

export const WAITS_FOR_YES = 'It waits for your approval.';

/** The right that a role needs for each write that nobody asked for. */
const RIGHT_NEEDED: Record<Write['kind'], Right> = {
  comment: 'comment',
  'add-label': 'issues',
  'remove-label': 'issues',
  'open-issue': 'issues',
  push: 'held',
  'open-pull': 'held',
  'delete-branch': 'held',
  'update-branch': 'held',
  reopen: 'held',
  // Skep closes an issue only after merging its pull request, which it may do for any role that opens them unheld.
  close: 'pulls',
  merge: 'merge',
  'approve-workflows': 'merge',
};

/** With no run behind it, a write has the rights of the role that takes what no other does. */
function levelAllows({ kind }: Write, { level, run }: GateFacts): boolean {
  return hasRight(run?.role ?? FALLBACK_ROLE, level, RIGHT_NEEDED[kind]);
}

/** Whatever else an agent wants is done by Skep, after it has looked at the work. */
function agentRefusal({ write }: Request, facts: GateFacts): string | null {
  const { level, item, run } = facts;
  if (run?.state === 'stopped') return 'Its run was stopped.';
  if (run?.outcome === 'review') return 'A reviewer writes nothing to the forge. Put it in your review.';
  if (run?.outcome === 'decision') return 'A run that advises on a decision writes nothing to the forge.';
  if (write.kind === 'comment') return null;
  if (write.kind !== 'add-label' && write.kind !== 'open-issue') return 'An agent may not do that.';
  // Starting a run is the owner's word for that piece of work, not for whatever else its agent thinks of.
  if (!levelAllows(write, facts))
    return `Level ${level} does not let ${run?.role ?? 'an agent'} do that. Record a finding instead.`;
  const allowed = item?.work.agentLabels ?? [];
  if (write.kind === 'open-issue' || allowed.includes(folded(write.label))) return null;
  return `An agent may ask only for these labels: ${allowed.join(', ') || 'none'}.`;
}

function publishes(write: Write): boolean {
  return write.kind === 'push' || write.kind === 'open-pull';
}

function needsApproval(request: Request, { approvals, run }: GateFacts): boolean {
  const { write, approvedAt } = request;
  // The yes to a commit still holds when its push has failed and is tried again.
  if (approvedAt || (write.kind === 'push' && run?.approvedSha === write.sha)) return false;
  const hasConcerns = write.kind === 'push' && write.concerns.length > 0;
  return hasConcerns || ruleNames(approvals, request, run?.role ?? null);
}

function mergeRefusal(request: Request, facts: GateFacts): string | null {
  if (request.write.kind !== 'merge') return null;
  if (!facts.item) return 'There is no pull request to merge.';
  if (facts.now - request.createdAt > MERGE_EXPIRY_MS) {
    return 'The merge could not be made within ten minutes. Look at it again.';
  }
  const { pull } = facts.item;
  if (pull?.pull && pull.pull.headSha !== request.write.headSha) {
    return `#${pull.number} has new commits since you saw it. Look at it again.`;
  }
  if (pull?.pull && pull.pull.baseRef !== request.write.baseRef) {
    return `#${pull.number} targets ${pull.pull.baseRef}, not ${request.write.baseRef}. Look at it again.`;
  }
  const obstacle = mergeObstacle(facts.item);
  if (obstacle) return obstacle;
  if (!pull?.head) return 'The sentinel has not read this commit.';
  if (request.actor === 'owner') return null;
  const clearance = clearanceOf(facts.item, facts.now);
  if (clearance.is === 'asks') return 'Your rules ask for your yes.';
  if (clearance.is !== 'cleared') return clearance.why ?? 'It merges only when you say so.';
  if (clearance.by !== request.authority) return 'Your word on it has changed.';
  const isTested = pull.head.testedOnto !== null && pull.head.testedOnto === facts.item.base?.tree;
  return isTested ? null : `It has not been tested on ${request.write.baseRef} as that is now.`;
}

/** It runs a stranger's code beside the repository's secrets and runners, so no level does it. */
function workflowRefusal({ actor }: Request, { item }: GateFacts): string | null {
  if (actor !== 'owner' || !item) return 'Only you can let workflows run.';
  return workflowObstacle(item) ?? (item.pull?.head ? null : 'The sentinel has not read this commit.');
}

function refusal(request: Request, facts: GateFacts): string | null {
  const { write, actor, authority } = request;
  const notForAgents = actor === 'agent' && agentRefusal(request, facts);
  if (notForAgents) return notForAgents;
  if (authority === 'level' && !levelAllows(write, facts)) {
    return `Level ${facts.level} does not let ${facts.run?.role ?? 'Skep'} do that unasked.`;
  }
  const isPinned = write.kind === 'update-branch' || write.kind === 'approve-workflows';
  if (isPinned && facts.item?.pull?.pull?.headSha !== write.headSha) {
    return 'It has new commits since you saw it. Look at it again.';
  }
  if (write.kind === 'approve-workflows') return workflowRefusal(request, facts);
  if (!publishes(write)) return mergeRefusal(request, facts);
  if (!facts.run || !isLive(facts.run.state)) return 'Its run has ended.';
  if (request.id !== undefined && request.id !== facts.run.intentId) return 'Its run was sent back.';
  return facts.item && supersededObstacle(facts.item, facts.run.anyway);
}

function delay(request: Request, facts: GateFacts): string | null {
  const { write, actor } = request;
  const { paused, item } = facts;
  if (actor === 'owner') return null;
  if (needsApproval(request, facts)) return WAITS_FOR_YES;
  if (paused) return 'Skep is paused here.';
  if (!item || !(publishes(write) || actor === 'agent')) return null;
  return holdObstacle(item) ?? (item.issue && trustObstacle(item.issue));
}

/** The one gate: every write to a forge passes it when it is asked for, and again just before it is made. */
export function judge(request: Request, facts: GateFacts): Verdict {
  // It only keeps others from merging, so neither a pause nor a lower level may leave a pull request without it.
  if (isLevelsHold(request) && facts.item?.item.own) return { outcome: 'allow' };
  const refused = refusal(request, facts);
  if (refused) return { outcome: 'refuse', reason: refused };
  const delayed = delay(request, facts);
  return delayed ? { outcome: 'wait', reason: delayed } : { outcome: 'allow' };
}
