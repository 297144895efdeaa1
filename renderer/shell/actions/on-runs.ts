import type { RunActionId } from '#contract/runs.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useNavigation } from '../navigation.ts';
import { askFirst } from '../questions.ts';

/** What a run's actions need to know, which an item's row can also supply. */
interface RunHandle {
  id: string;
  title: string;
  why: string;
  needsYou: boolean;
}

async function retry(run: RunHandle, label: string): Promise<void> {
  const send = async (note?: string): Promise<void> => {
    await call('runs.retry', { run: run.id, note });
    useNavigation().dockRun(run.id);
  };
  if (!run.needsYou) return send();
  return useOverlays().showDialog(import('../dialogs/NoteDialog.vue'), { action: label, why: run.why, send });
}

export const RUN_ACTIONS: Record<RunActionId, (run: RunHandle, label: string) => unknown> = {
  watch: (run) => useNavigation().dockRun(run.id, true),
  answer: (run) => useNavigation().answerRun(run.id),
  review: (run) => useNavigation().showRun(run.id, 'diff'),
  retry,
  stop: (run) =>
    askFirst({
      title: 'Stop this run?',
      description: `Work on “${run.title}” ends now, with all that it has started or queued. What was done so far is kept, and you can retry later.`,
      confirm: 'Stop run',
      skippable: 'Stop run',
      submit: () => call('runs.stop', { run: run.id }),
    }),
  discard: (run) =>
    askFirst({
      title: 'Discard this workspace?',
      description: `The workspace of “${run.title}” is deleted, with any work in it that was never pushed. This cannot be undone.`,
      confirm: 'Discard workspace',
      submit: () => call('runs.discard', { run: run.id }),
    }),
};
