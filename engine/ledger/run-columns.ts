import { runs } from '../store/tables/runs.ts';

/** What the derivation knows of a run. */
export const RUN_COLUMNS = {
  id: runs.id,
  itemId: runs.itemId,
  role: runs.role,
  outcome: runs.outcome,
  authority: runs.authority,
  state: runs.state,
  endedAt: runs.endedAt,
  final: runs.final,
  leftRest: runs.leftRest,
  step: runs.step,
  waitsFor: runs.waitsFor,
  why: runs.why,
  anyway: runs.anyway,
  baseBranch: runs.baseBranch,
  intentId: runs.intentId,
  pushedSha: runs.pushedSha,
  approvedSha: runs.approvedSha,
  workspace: runs.workspace,
  repairs: runs.repairs,
  repairedSha: runs.repairedSha,
  feedbackHeard: runs.feedbackHeard,
};
