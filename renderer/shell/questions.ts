import type { RepoRow } from '#contract/repos.ts';
import { call } from '../bridge.ts';
import { useOverlays } from '../ui/overlays/store.ts';

export interface Question {
  title: string;
  description: string;
  confirm: string;
  submit: () => unknown;
}

export function askFirst(question: Question): Promise<void> {
  return useOverlays().showDialog(import('../ui/UiDialog.vue'), { ...question, kind: 'danger' });
}

export function describeTask(repo?: string): Promise<void> {
  return useOverlays().showDialog(import('./dialogs/new-run/NewRunDialog.vue'), { repo });
}

export function newIssue(repo?: string): Promise<void> {
  return useOverlays().showDialog(import('./dialogs/IssueDialog.vue'), { repo });
}

export function addRepository(): Promise<void> {
  const reopen = (typed: string, carryOn: boolean): Promise<void> =>
    useOverlays().showDialog(import('./dialogs/AddRepoDialog.vue'), { typed, carryOn, reopen });
  return reopen('', false);
}

/** Every change of level in the window goes through the dry run. */
export function changeLevel(repo?: string): Promise<void> {
  return useOverlays().showDialog(import('./level/LevelDialog.vue'), { repo });
}

export function chooseSurveys(repo: RepoRow): Promise<void> {
  return useOverlays().showDialog(import('./dialogs/SurveysDialog.vue'), { repo });
}

export async function editThresholds(): Promise<void> {
  const { thresholds } = await call('governor.status', {});
  return useOverlays().showDialog(import('./dialogs/ThresholdsDialog.vue'), { thresholds });
}
