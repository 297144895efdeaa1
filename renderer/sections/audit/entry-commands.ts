import { BookMarked, CircleDot, CirclePlay, Copy, Info, ListFilter } from '@lucide/vue';
import type { AuditEntry } from '#contract/audit.ts';
import { useNavigation } from '../../shell/navigation.ts';
import type { Command } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { shortRef } from '../../ui/words.ts';
import { showSearch } from './audit-filter.ts';
import { copyEntry } from './copy-entry.ts';

function showDetails(entry: AuditEntry): Promise<void> {
  return useOverlays().showDialog(import('./EntryDialog.vue'), { entry });
}

/** What happened to a run opens the run. Anything else opens its item, or failing that the entry itself. */
export function openEntry(entry: AuditEntry): unknown {
  const { action, item, run } = entry;
  if (run && (!item || action.startsWith('run.'))) return useNavigation().showRun(run, 'history');
  return item ? useNavigation().showItem(item, 'history') : showDetails(entry);
}

export function entryMenu(entry: AuditEntry): Menu {
  const { item, run, repo } = entry;
  const navigation = useNavigation();
  const commands: (Command | '' | null)[] = [
    { label: 'Details', icon: Info, run: () => showDetails(entry) },
    item && {
      label: `Open ${shortRef(item)}`,
      icon: CircleDot,
      run: () => navigation.showItem(item, 'history'),
    },
    run && { label: 'Open its run', icon: CirclePlay, run: () => navigation.showRun(run, 'history') },
    item && {
      label: `All about ${shortRef(item)}`,
      icon: ListFilter,
      run: () => showSearch({ query: item }),
    },
    repo && { label: `Only ${repo}`, icon: BookMarked, run: () => navigation.refine({ repo }) },
    { label: 'Copy as JSON', icon: Copy, run: () => copyEntry(entry) },
  ];
  return { label: 'Actions for this entry', commands: commands.filter((command) => !!command) };
}
