import { randomBytes } from 'node:crypto';
import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, pullsOfRun } from '../ledger/lookup.ts';
import { lastSaid } from '../ledger/messages.ts';
import { pulseOf } from '../ledger/pulses.ts';
import { trustedTextOf } from '../ledger/trusted-text.ts';
import type { Run, RunChange } from '../store/tables/runs.ts';
import { claimObstacle } from './claim.ts';
import { concernsNote, earlierWordsNote } from './prompt.ts';

export const QUEUED: RunChange = { state: 'queued', waitsFor: null, endedAt: null, why: 'Starting.' };

/** The owner's word makes the run theirs, whoever began it, and one that had ended gets a fresh allowance. */
export function byOwner(ledger: Ledger, run: Run, backend: string): RunChange {
  const pulse = pulseOf(ledger, run.id);
  const used = { tokens: pulse?.tokens ?? 0, dollars: pulse?.cost ?? 0, ms: pulse?.workedMs ?? 0 };
  return {
    ...QUEUED,
    backend,
    // A model's name means nothing to another backend.
    model: backend === run.backend ? run.model : null,
    authority: 'owner',
    anyway: true,
    final: false,
    repairs: 0,
    ...(run.endedAt !== null && { renewedAt: used }),
  };
}

/** Work whose pull request is merged or closed goes on in a new one, and without its issue if that is closed too. */
export function afterItsPull(ledger: Ledger, run: Run): RunChange {
  const pulls = pullsOfRun(ledger, run.id);
  if (run.state !== 'done' || pulls.length === 0 || pulls.some(({ state }) => state === 'open')) return {};
  const change = {
    branch: `${run.branch.split('--')[0]}--${randomBytes(2).toString('hex')}`,
    pushedSha: null,
    description: null,
    leftRest: false,
    ...(pulls.at(-1)!.state === 'merged' && run.workspace === 'none' && { headSha: null, adoptedSha: null }),
  };
  if (run.itemId === null || itemById(ledger, run.itemId).state === 'open') return change;
  const { item, title, body } = trustedTextOf(ledger, run);
  return { ...change, itemId: null, task: `More work on ${item}, which is closed: ${title}\n\n${body}` };
}

/** The change that gives a run back to its agent. Dropping the intent makes the gate refuse a commit that was turned down. */
export function backToAgent(ledger: Ledger, run: Run): RunChange {
  const isGone = run.workspace === 'none' && (run.turns > 0 || run.readyMade);
  const said = isGone ? lastSaid(ledger, run.id) : null;
  const notes = [
    ...(said ? [earlierWordsNote(said)] : []),
    ...(run.waitsFor === 'approval' ? [concernsNote(run.concerns)] : []),
  ];
  const hasBegun = (run.turns > 0 || (run.readyMade && run.step !== 'setup')) && run.step !== 'prepare';
  return {
    ...afterItsPull(ledger, run),
    followUps: [...run.followUps, ...notes],
    blocker: null,
    readyMade: false,
    concerns: [],
    intentId: null,
    verifyRetries: 0,
    step: isGone ? 'prepare' : hasBegun ? 'agent' : run.step,
  };
}

/** Asking again for this very run is the owner's word that they want it, whatever the filters say. */
export function reopenObstacle(ledger: Ledger, run: Run, change: RunChange): string | null {
  return claimObstacle(ledger, { ...run, ...change, anyway: true });
}

export function requireClaim(ledger: Ledger, run: Run, change: RunChange): void {
  const obstacle = reopenObstacle(ledger, run, change);
  if (obstacle) throw new SkepError('refused', obstacle);
}
