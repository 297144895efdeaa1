import { Bookmark, BookmarkPlus, Pencil, Trash2 } from '@lucide/vue';
import { isEqual, pickBy } from 'es-toolkit';
import type { SavedSearch } from '#contract/audit.ts';
import { call } from '../../bridge.ts';
import { askFirst } from '../../shell/questions.ts';
import type { Command } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { currentFilter, narrows, showSearch } from './audit-filter.ts';

function askForName(saved?: SavedSearch): Promise<void> {
  return useOverlays().showDialog(import('./SearchNameDialog.vue'), { saved });
}

function commandsOf(saved: SavedSearch): Command[] {
  const { id, name } = saved;
  const question = {
    title: `Delete “${name}”?`,
    description: 'Only the saved search goes. No entry is touched.',
    confirm: 'Delete search',
    submit: () => call('audit.deleteSearch', { id }),
  };
  return [
    { label: `Rename “${name}”`, icon: Pencil, run: () => askForName(saved) },
    { label: `Delete “${name}”`, icon: Trash2, danger: true, run: () => askFirst(question) },
  ];
}

export function savedSearchesMenu(saved: SavedSearch[]): Menu {
  const current = saved.find(({ filter }) => isEqual(pickBy(filter, Boolean), currentFilter()));
  const save: Command = {
    label: 'Save this search',
    icon: BookmarkPlus,
    disabled: narrows() ? null : 'Type a search or set a filter first.',
    run: () => askForName(),
  };
  return {
    label: 'Saved searches',
    commands: [
      ...saved.map(({ name, filter }) => ({ label: name, icon: Bookmark, run: () => showSearch(filter) })),
      ...(current ? commandsOf(current) : [save]),
    ],
  };
}
