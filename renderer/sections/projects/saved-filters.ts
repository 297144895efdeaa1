import { Bookmark, BookmarkPlus, Pencil, Pin, PinOff, Save, Trash2 } from '@lucide/vue';
import type { SavedFilter } from '#contract/projects.ts';
import { call } from '../../bridge.ts';
import { filterKey, useItemFilter } from '../../shell/item-filter.ts';
import { BAND_LOOKS } from '../../shell/looks.ts';
import { askFirst } from '../../shell/questions.ts';
import type { PinnedEntry } from '../../shell/section.ts';
import type { Command } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

const PRESET_BANDS = ['needs-you', 'held'] as const;

function originOfFilter(): SavedFilter | undefined {
  const { saved, origin } = useItemFilter();
  return saved.find(({ id }) => id === origin);
}

/** The saved filter that is in use, unchanged. */
export function currentSaved(): SavedFilter | undefined {
  const { saved, key } = useItemFilter();
  return [originOfFilter(), ...saved].find((one) => one && filterKey(one.filter) === key);
}

export function saveFilter(): Promise<void> {
  return useOverlays().showDialog(import('./FilterNameDialog.vue'), {});
}

function commandsOf(saved: SavedFilter): Command[] {
  const { id, name, pinned } = saved;
  return [
    {
      label: `${pinned ? 'Unpin' : 'Pin'} “${name}”`,
      icon: pinned ? PinOff : Pin,
      run: () => call('filters.update', { id, pinned: !pinned }),
    },
    {
      label: `Rename “${name}”`,
      icon: Pencil,
      run: () => useOverlays().showDialog(import('./FilterNameDialog.vue'), { saved }),
    },
    {
      label: `Delete “${name}”`,
      icon: Trash2,
      danger: true,
      run: () =>
        askFirst({
          title: `Delete “${name}”?`,
          description: 'Only the saved filter goes. Its items are not touched.',
          confirm: 'Delete filter',
          submit: () => call('filters.delete', { id }),
        }),
    },
  ];
}

export function savedFiltersMenu(): Menu {
  const { saved, filter, narrows, show } = useItemFilter();
  const current = currentSaved();
  const changed = current ? undefined : originOfFilter();
  const commands: Command[] = [
    ...PRESET_BANDS.map((band) => ({ ...BAND_LOOKS[band], run: () => show({ band: [band] }) })),
    ...saved.map((one) => ({ label: one.name, icon: Bookmark, run: () => show(one.filter, one.id) })),
  ];
  if (changed && narrows)
    commands.push({
      label: `Update “${changed.name}”`,
      icon: Save,
      run: () => call('filters.update', { id: changed.id, filter }),
    });
  if (current) commands.push(...commandsOf(current));
  else
    commands.push({
      label: 'Save this filter',
      icon: BookmarkPlus,
      disabled: narrows ? null : 'Set a filter first.',
      run: saveFilter,
    });
  return { label: 'Saved filters', commands };
}

export function pinnedFilters(): PinnedEntry[] {
  const { saved, show } = useItemFilter();
  return saved
    .filter(({ pinned }) => pinned)
    .map((one) => ({
      label: one.name,
      count: one.count ?? 0,
      current: currentSaved()?.id === one.id,
      open: () => show(one.filter, one.id),
      menu: () => ({ label: `Actions for ${one.name}`, commands: commandsOf(one) }),
    }));
}
