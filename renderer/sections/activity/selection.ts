import { union, xor } from 'es-toolkit';
import { computed, shallowRef, watch, type ComputedRef } from 'vue';
import { MOST_SELECTED } from '#contract/activity-filter.ts';
import type { ActivityLine } from '#contract/activity.ts';
import type { ItemRow } from '#contract/items.ts';
import { readView, useLiveView } from '../../shell/live-view.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import type { Selection } from '../../ui/selection.ts';
import { useActivityChoices } from './choices.ts';

export interface RowSelection extends Selection<ActivityLine> {
  /** As they are now, in the order in which they were chosen. */
  rows: ComputedRef<ItemRow[]>;
  drop: (id: number) => void;
}

export function useRowSelection(): RowSelection {
  const choices = useActivityChoices();
  const overlays = useOverlays();
  const chosen = shallowRef<ItemRow[]>([]);
  const ids = computed(() => chosen.value.map(({ id }) => id));
  const { data } = useLiveView('activityChosen', () => ({
    filter: ids.value.length > 0 ? choices.filter : {},
    ids: ids.value,
  }));
  const fresh = computed(() => new Map(data.value?.rows.map((row) => [row.id, row])));

  function keep(wanted: number[], added: ItemRow[] = []): void {
    if (wanted.length > MOST_SELECTED)
      overlays.toast(`At most ${MOST_SELECTED} rows can be selected at once.`);
    const known = new Map([...chosen.value, ...added].map((row) => [row.id, row]));
    chosen.value = wanted.slice(0, MOST_SELECTED).map((id) => known.get(id)!);
  }

  function add(lines: ActivityLine[]): void {
    const rows = lines.filter((line) => 'ref' in line);
    keep(
      union(
        ids.value,
        rows.map(({ id }) => id),
      ),
      rows,
    );
  }

  // A row that leaves the list leaves the selection.
  watch(data, (answer) => {
    const stays = ids.value.filter((id) => fresh.value.has(id) || !answer!.params.ids.includes(id));
    if (stays.length < ids.value.length) keep(stays);
  });

  return {
    rows: computed(() => chosen.value.map((row) => fresh.value.get(row.id) ?? row)),
    count: () => ids.value.length,
    has: ({ id }) => ids.value.includes(id as number),
    toggle: (line) => 'ref' in line && keep(xor(ids.value, [line.id]), [line]),
    add,
    addBetween(offset, last) {
      // More than can be kept, so that groups' heads do not use up the allowance.
      const limit = Math.min(last - offset + 1, 2 * MOST_SELECTED);
      void overlays.attempt(null, async () =>
        add(await readView('activity', { ...choices.params, offset, limit })),
      );
    },
    drop: (id) => keep(ids.value.filter((other) => other !== id)),
    clear: () => keep([]),
  };
}
