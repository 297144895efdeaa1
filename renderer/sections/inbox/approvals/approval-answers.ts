import { reactive } from 'vue';
import type { ApprovalRow } from '#contract/approvals.ts';
import { call } from '../../../bridge.ts';
import { askFirst } from '../../../shell/questions.ts';
import { useOverlays } from '../../../ui/overlays/store.ts';
import { counted } from '../../../ui/words.ts';

export interface Answers {
  /** By id, so that a row which comes later, or gets a new commit, is never among them. */
  ticked: Set<string>;
  refusals: Map<string, string>;
  approve: (rows: ApprovalRow[]) => Promise<void>;
  reject: (rows: ApprovalRow[]) => Promise<void>;
}

export function useAnswers(): Answers {
  const ticked = reactive(new Set<string>());
  const refusals = reactive(new Map<string, string>());

  async function send(answer: 'approve' | 'reject', rows: ApprovalRow[]): Promise<void> {
    const results = await call(`approvals.${answer}`, { ids: rows.map(({ id }) => id) });
    const refused = results.filter(({ refusal }) => refusal !== null);
    for (const { id, refusal } of results) {
      if (refusal === null) ticked.delete(id);
      else refusals.set(id, refusal);
    }
    const done = `${answer === 'approve' ? 'Approved' : 'Rejected'} ${results.length - refused.length}`;
    if (refused[0]) useOverlays().toast(`${done} of ${results.length}. ${refused[0].refusal}`, true);
    else useOverlays().toast(done);
  }

  function approve(rows: ApprovalRow[]): Promise<void> {
    const concerns = rows.flatMap((row) => row.concerns);
    if (concerns.length === 0) return send('approve', rows);
    const gravest = concerns.find(({ kind }) => kind === 'secret') ?? concerns[0]!;
    return askFirst({
      title: `Push despite ${counted(concerns.length, 'concern')}?`,
      description: `${gravest.detail} A push cannot be taken back.`,
      confirm: 'Push anyway',
      submit: () => send('approve', rows),
    });
  }

  function reject(rows: ApprovalRow[]): Promise<void> {
    const endsRuns = rows.some(({ action }) => action === 'push');
    return askFirst({
      title: `Reject ${counted(rows.length, 'request')}?`,
      description: `Nothing of ${rows.length === 1 ? 'it' : 'them'} reaches the forge.${endsRuns ? ' A rejected push ends its run, whose work is kept.' : ''}`,
      confirm: 'Reject',
      submit: () => send('reject', rows),
    });
  }

  return { ticked, refusals, approve, reject };
}
