import {
  BookMarked,
  CircleCheck,
  CircleDot,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  SlidersHorizontal,
} from '@lucide/vue';
import type { Component } from 'vue';
import type { ItemHit, RunHit, SearchResults, SettingHit } from '#contract/search.ts';
import { desktop } from '../../bridge.ts';
import type { Command } from '../../ui/command.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { RUN_LOOKS } from '../looks.ts';
import { useNavigation } from '../navigation.ts';
import { useOverview } from '../overview.ts';
import { changeLevel, chooseSurveys, editThresholds } from '../questions.ts';

/** One line of the palette. */
export interface Entry extends Command {
  /** The same for the same thing in every list of results. */
  id: string;
  detail?: string;
  /** Its state or value, at the end of the line. */
  note?: string;
}

export interface Group {
  name: string;
  entries: Entry[];
}

function itemIcon({ kind, state }: ItemHit): Component {
  if (kind === 'issue') return state === 'open' ? CircleDot : CircleCheck;
  return { open: GitPullRequest, closed: GitPullRequestClosed, merged: GitMerge }[state];
}

function itemEntry(item: ItemHit): Entry {
  return {
    id: `item ${item.ref}`,
    label: item.title,
    icon: itemIcon(item),
    detail: item.ref,
    note: { open: 'Open', closed: 'Closed', merged: 'Merged' }[item.state],
    run: () => useNavigation().showItem(item.ref, 'text'),
  };
}

function runEntry({ id, repo, title, state }: RunHit): Entry {
  return {
    id: `run ${id}`,
    label: title,
    icon: RUN_LOOKS[state].icon,
    detail: `${repo} · ${id}`,
    note: RUN_LOOKS[state].label,
    run: () => useNavigation().showRun(id, 'chat'),
  };
}

function repoEntry(repo: string): Entry {
  return {
    id: `repo ${repo}`,
    label: repo,
    icon: BookMarked,
    run: () => useNavigation().go('projects', { repo }),
  };
}

/** Some settings have a place of their own, which shows what a change would do. */
function editSetting(setting: SettingHit): unknown {
  const { key, path, editor } = setting;
  const repo = useOverview().repos.find(({ name }) => key === `repos.${name}.${path[2]}`);
  if (key === 'level' || (repo && path[2] === 'level')) return changeLevel(repo?.name);
  if (repo && path[2] === 'surveys') return chooseSurveys(repo);
  if (key.startsWith('governor.thresholds')) return editThresholds();
  if (/^agents\..*cadence$/.test(key)) return useNavigation().go('governor', { tab: 'cadence' });
  if (!editor) return desktop('showSettingsFile', {});
  return useOverlays().showDialog(import('./SettingDialog.vue'), { setting, editor });
}

function settingEntry(setting: SettingHit): Entry {
  const { key, description, value } = setting;
  return {
    id: `setting ${key}`,
    label: key,
    icon: SlidersHorizontal,
    detail: description.replaceAll('`', ''),
    note: value ?? 'Not set',
    run: () => editSetting(setting),
  };
}

export function foundGroups({ items, runs, repos, settings }: SearchResults): Group[] {
  return [
    { name: 'Repositories', entries: repos.map(repoEntry) },
    { name: 'Items', entries: items.map(itemEntry) },
    { name: 'Runs', entries: runs.map(runEntry) },
    { name: 'Settings', entries: settings.map(settingEntry) },
  ];
}
