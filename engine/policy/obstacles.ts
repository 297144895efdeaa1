import type { Write } from '../contract/intents.ts';
import type { ForgeCheck } from '../contract/items.ts';
import { LIVE_STATES, type RunState } from '../contract/runs.ts';
import { SENTINEL_RULES } from '../contract/sentinel.ts';
import type { Entry, ItemFacts } from './facts.ts';
import { heldEntries } from './holds.ts';

// The derivation disables an action, and the gate stops its write, by the same functions.

export function isLive(state: RunState): boolean {
  return LIVE_STATES.some((live) => live === state);
}

/** Whether a run whose pull request is open has gone back to work on it. */
export function isReworking({ run }: ItemFacts): boolean {
  return run !== null && isLive(run.state) && run.step !== 'open';
}

export function isOnItsWay({ outgoing }: Entry, kind: Write['kind']): boolean {
  return outgoing.some(({ write }) => write.kind === kind);
}

export function isClosing(entry: Entry): boolean {
  return isOnItsWay(entry, 'close');
}

export function holdObstacle(facts: ItemFacts): string | null {
  const [held] = heldEntries(facts);
  return held ? `#${held.number} is on hold.` : null;
}

export function trustObstacle(entry: Entry): string | null {
  if (entry.authorTrusted || entry.acceptedDigest === entry.digest) return null;
  return entry.acceptedDigest === null
    ? `${entry.author} has no write access, so agents read this only after you accept it.`
    : 'It was edited after you accepted it. Accept the new text to let agents read it.';
}

export function coverOf(rivals: ItemFacts['rivals']): string | null {
  return rivals[0] ? `A person's pull request, #${rivals[0].number}, already covers it.` : null;
}

/** Why work on this issue is no longer wanted. The owner may overrule an outsider's pull request, so none is a veto. */
export function supersededObstacle({ issue, rivals }: ItemFacts, anyway: boolean): string | null {
  if (!issue) return null;
  if (issue.state !== 'open' || isClosing(issue)) return `#${issue.number} is closed.`;
  return coverOf(rivals.filter(({ trusted }) => trusted || !anyway));
}

/** Why no agent may work on this item now, whether or not one has claimed it. */
export function workObstacle(facts: ItemFacts): string | null {
  if (facts.item.kind === 'pr') return `#${facts.item.number} is a pull request, not an issue.`;
  if (facts.pull) return `Skep's pull request #${facts.pull.number} is open for it.`;
  return supersededObstacle(facts, true) ?? holdObstacle(facts) ?? trustObstacle(facts.item);
}

export function checksThatRan(checks: ForgeCheck[]): string[] {
  return checks.filter(({ state }) => state !== 'skipped').map(({ name }) => name);
}

export function failedChecks(checks: ForgeCheck[]): string[] {
  return checks.filter(({ state }) => state === 'failed').map(({ name }) => name);
}

/** A check that failed on an earlier commit counts as failing until it has ended on this one. */
export function stillFailing(earlier: string[], checks: ForgeCheck[]): string[] {
  const isSettled = (name: string): boolean =>
    checks.some((check) => check.name === name && check.state !== 'pending');
  return [...new Set([...earlier.filter((name) => !isSettled(name)), ...failedChecks(checks)])];
}

export function checksNamed(pull: Entry, state: 'failed' | 'pending'): string[] {
  const checks = pull.checks ?? [];
  const names = checks.filter((check) => check.state === state).map(({ name }) => name);
  // A required check that has not reported is not a passed one.
  const absent = (pull.rules?.requiredChecks ?? []).filter(
    (required) => !checks.some(({ name }) => name === required),
  );
  return state === 'pending' ? [...names, ...absent] : names;
}

export function waitingWorkflows({ checks }: Entry): string[] {
  return (checks ?? []).filter(({ awaitsApproval }) => awaitsApproval).map(({ name }) => name);
}

export function reviewObstacle({ pull, rules }: Entry): string | null {
  if (pull?.review === 'changes-requested') return 'A reviewer has asked for changes.';
  const short = pull?.review !== 'approved' && (rules?.approvals ?? 0) < (rules?.requiredApprovals ?? 0);
  return pull?.review === 'required' || short
    ? `The rules of ${pull?.baseRef} ask for an approving review on the forge.`
    : null;
}

/** Skep's token is usually the owner's, so its own pull requests are told apart by its records. */
export function isByOwner({ viewer }: ItemFacts, { own, author, authorKind, pull }: Entry): boolean {
  return !own && authorKind === 'person' && author === viewer && pull !== null;
}

export function alertObstacle(facts: ItemFacts): string | null {
  const { pull } = facts;
  const [first, ...others] = pull?.head?.alerts ?? [];
  if (!first || pull!.head!.clearedAt || isByOwner(facts, pull!)) return null;
  return `${SENTINEL_RULES[first.rule]}: ${first.path}${others.length > 0 ? `, and ${others.length} more` : ''}. Look at it and clear the alert.`;
}

export function adoptedObstacle({ adopter }: ItemFacts): string | null {
  return adopter ? 'Adopted: Skep carries it on in a new pull request.' : null;
}

/** Why a fork's waiting workflows may not be let run. */
export function workflowObstacle(facts: ItemFacts): string | null {
  const { pull } = facts;
  if (!pull) return 'There is no pull request.';
  if (pull.state !== 'open' || isClosing(pull)) return `#${pull.number} is closed.`;
  return holdObstacle(facts) ?? alertObstacle(facts);
}

/** What stops any merge, the owner's own too. The train brings a branch up to date itself. */
export function mergeObstacle(facts: ItemFacts, { evenIfBehind = false } = {}): string | null {
  const { pull, issue } = facts;
  if (!pull?.pull) return 'There is no pull request to merge.';
  if (pull.state === 'merged') return `#${pull.number} is already merged.`;
  for (const entry of [pull, issue]) {
    if (entry && (entry.state !== 'open' || isClosing(entry))) return `#${entry.number} is closed.`;
  }
  const hold = holdObstacle(facts);
  if (hold) return hold;
  if (isReworking(facts)) return 'Its run is still working on it.';
  if (pull.pull.draft) return `#${pull.number} is a draft.`;
  if (pull.checks === null) return 'Its checks have not been read yet.';
  const [failed, pending] = [checksNamed(pull, 'failed'), checksNamed(pull, 'pending')];
  if (failed.length > 0) return `Failed: ${failed.join(', ')}.`;
  const alert = alertObstacle(facts);
  if (alert) return alert;
  if (pull.pull.behind && evenIfBehind) return null;
  if (pull.pull.behind) return `It must be brought up to date with ${pull.pull.baseRef} first.`;
  return pending.length > 0 ? `Waits for ${pending.join(', ')}.` : reviewObstacle(pull);
}
