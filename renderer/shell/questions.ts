import { defineStore } from 'pinia';
import type { RepoRow } from '#contract/repos.ts';
import { call } from '../bridge.ts';
import { useOverlays } from '../ui/overlays/store.ts';
import { remembered } from '../ui/remembered.ts';

export interface Question {
  title: string;
  description: string;
  confirm: string;
  submit: () => unknown;
  kind?: 'primary' | 'danger';
  /** Offers "Don't ask again" under this name. Never for what destroys work or merges unseen code. */
  skippable?: string;
}

/** The actions that no longer ask first. */
export const useUnasked = defineStore('unasked', () => ({ names: remembered<string[]>('unasked', []) }));

export async function askFirst({ skippable, kind = 'danger', ...rest }: Question): Promise<void> {
  const { showDialog } = useOverlays();
  const question = { ...rest, kind };
  if (!skippable) await showDialog(import('../ui/UiDialog.vue'), question);
  else if (useUnasked().names.includes(skippable)) await question.submit();
  else {
    const stopAsking = (): void => void (useUnasked().names = [...useUnasked().names, skippable]);
    await showDialog(import('./dialogs/SkippableDialog.vue'), { question, stopAsking });
  }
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
