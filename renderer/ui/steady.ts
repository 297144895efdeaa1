import { computed, ref, shallowRef, watch, type ComputedRef, type Ref, type ShallowRef } from 'vue';
import type { Keyed } from '#contract/live.ts';
import { useOverlays } from './overlays/store.ts';

/** A run of rows from a longer list. */
export interface Page<Row> {
  rows: Row[];
  offset: number;
  total: number;
}

export interface Slot<Row> {
  row: Row;
  /** It has left the list, and only keeps its place until the owner looks away. */
  gone: boolean;
}

export interface Steady<Row> {
  shown: ShallowRef<Page<Slot<Row>>>;
  /** Whether the true order differs from the one on screen. */
  behind: ComputedRef<boolean>;
  catchUp: () => void;
  /** For `v-on`, on the element that holds the rows. */
  listeners: Record<string, (event: Event) => void>;
}

function keepOrder<Row extends Keyed>(shown: Page<Slot<Row>>, page: Page<Row>): Page<Slot<Row>> {
  const fresh = new Map(page.rows.map((row) => [row.id, row]));
  const rows = shown.rows.map(({ row }) => {
    const update = fresh.get(row.id);
    fresh.delete(row.id);
    return { row: update ?? row, gone: !update };
  });
  rows.push(...[...fresh.values()].map((row) => ({ row, gone: false })));
  return { rows, offset: page.offset, total: page.total + rows.length - page.rows.length };
}

/** While a list is pointed at, or used by keyboard, its rows change in place and new ones join at the end. */
export function useSteadyRows<Row extends Keyed>(
  page: () => Page<Row>,
  root: Readonly<Ref<HTMLElement | null>>,
  isInUse: () => boolean = () => false,
): Steady<Row> {
  const overlays = useOverlays();
  const pointed = ref(false);
  const focused = ref(false);
  const held = computed(
    () =>
      isInUse() ||
      pointed.value ||
      focused.value ||
      Boolean(root.value?.contains(overlays.menu?.anchor ?? null)),
  );
  const shown = shallowRef<Page<Slot<Row>>>({ rows: [], offset: 0, total: 0 });

  function catchUp(): void {
    shown.value = { ...page(), rows: page().rows.map((row) => ({ row, gone: false })) };
  }

  watch(
    [page, held],
    ([next, isHeld]) => {
      if (isHeld && next.total > 0 && next.offset === shown.value.offset)
        shown.value = keepOrder(shown.value, next);
      else catchUp();
    },
    { immediate: true },
  );

  return {
    shown,
    behind: computed(() => shown.value.rows.some(({ row }, index) => row.id !== page().rows[index]?.id)),
    catchUp,
    listeners: {
      pointerenter: () => (pointed.value = true),
      pointerleave: () => (pointed.value = false),
      focusin: (event) => (focused.value = (event.target as HTMLElement).matches(':focus-visible')),
      focusout: (event) =>
        (focused.value &&= Boolean(root.value?.contains((event as FocusEvent).relatedTarget as Node | null))),
    },
  };
}
