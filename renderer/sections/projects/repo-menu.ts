import { CirclePlus, Pause, Pin, Play, ScanSearch, Settings, Trash2 } from '@lucide/vue';
import type { RepoRow } from '#contract/repos.ts';
import { call } from '../../bridge.ts';
import { askFirst, changeLevel, chooseSurveys, newIssue } from '../../shell/questions.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

export function editRepo(repo: RepoRow): Promise<void> {
  return useOverlays().showDialog(import('./CommandsDialog.vue'), { repo });
}

export function togglePause({ name, paused }: RepoRow): Promise<void> {
  return call('governor.pauseRepo', { repo: name, paused: !paused });
}

function remove({ name }: RepoRow): Promise<void> {
  return askFirst({
    title: `Remove ${name}?`,
    description:
      "Skep stops watching it. The repository itself is not touched, and Skep's records and workspaces for it stay.",
    confirm: 'Remove repository',
    submit: () => call('repos.remove', { repo: name }),
  });
}

export function repoMenu(repo: RepoRow): Menu {
  return {
    label: `Actions for ${repo.name}`,
    commands: [
      { label: 'New issue', icon: CirclePlus, run: () => newIssue(repo.name) },
      {
        label: repo.paused ? 'Resume repository' : 'Pause repository',
        icon: repo.paused ? Play : Pause,
        run: () => togglePause(repo),
      },
      {
        label: repo.level ? 'Change its level' : 'Pin to a level',
        icon: Pin,
        run: () => changeLevel(repo.name),
      },
      { label: 'Surveys', icon: ScanSearch, run: () => chooseSurveys(repo) },
      { label: 'Settings', icon: Settings, run: () => editRepo(repo) },
      { label: 'Remove', icon: Trash2, danger: true, run: () => remove(repo) },
    ],
  };
}
