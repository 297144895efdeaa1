<script setup lang="ts" generic="Row extends Keyed">
import { ArrowDownUp } from '@lucide/vue';
import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/vue-virtual';
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import type { Keyed, RowId } from '#contract/live.ts';
import { menuListeners, type Menu } from './overlays/menu.ts';
import { selectionGestures, type Selection } from './selection.ts';
import { useSteadyRows, type Page } from './steady.ts';
import UiButton from './UiButton.vue';

const ROW_HEIGHT = 52;

/** Its columns come from the CSS variable `--columns`. */
const { page, menu, arrangement, browses, inUse, isOpen, selection } = defineProps<{
  label: string;
  page: Page<Row>;
  /** Changes when the owner asked for other rows, which then show at once even under the pointer. */
  arrangement?: string;
  /** Moving to a row opens it. */
  browses?: boolean;
  /** Rows keep their places wherever the pointer and the focus are. */
  inUse?: boolean;
  /** Lets several rows be chosen. Space then chooses a row, and only Enter opens it. */
  selection?: Selection<Row>;
  isOpen: (row: Row) => boolean;
  menu: (row: Row) => Menu;
}>();
const emit = defineEmits<{ open: [row: Row]; reach: [index: number] }>();
defineSlots<{ head(): unknown; row(props: { row: Row; tabindex: number }): unknown }>();

const root = useTemplateRef<HTMLElement>('root');
const scroller = useTemplateRef<HTMLElement>('scroller');
const { shown, behind, catchUp, listeners } = useSteadyRows(
  () => page,
  root,
  () => inUse,
);

watch(() => arrangement, catchUp);
const gestures = selection && selectionGestures(selection, () => shown.value);

/** The one row in the tab order. It stays rendered when scrolled away, so that it keeps the focus. */
const cursor = ref(0);
let cursorWantsFocus = false;

const virtualizer = useVirtualizer(
  computed(() => {
    const count = shown.value.total;
    const kept = Math.min(cursor.value, count - 1);
    return {
      count,
      getScrollElement: () => scroller.value,
      estimateSize: () => ROW_HEIGHT,
      overscan: 4,
      rangeExtractor: (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), kept])].sort((a, b) => a - b),
    };
  }),
);

const lines = computed(() =>
  virtualizer.value.getVirtualItems().flatMap(({ index, start }) => {
    const slot = shown.value.rows[index - shown.value.offset];
    return slot ? [{ ...slot, index, start }] : [];
  }),
);
const tabStop = computed(() => {
  const present = lines.value.filter((line) => !line.gone);
  return (present.find((line) => line.index >= cursor.value) ?? present.at(-1))?.index;
});

defineExpose({
  step,
  rewind(): void {
    cursor.value = 0;
    scroller.value?.scrollTo(0, 0);
  },
});

function topIndex(): number {
  return Math.floor((scroller.value?.scrollTop ?? 0) / ROW_HEIGHT);
}

function focusCursor(): void {
  const row = scroller.value?.querySelector<HTMLElement>(
    `[aria-rowindex="${cursor.value + 2}"]:not([inert])`,
  );
  if (!row) return;
  if (browses && cursorWantsFocus) emit('open', shown.value.rows[cursor.value - shown.value.offset]!.row);
  cursorWantsFocus = false;
  row.focus({ preventScroll: true });
}

function step(by: number): void {
  const { rows, offset, total } = shown.value;
  // The cursor moves on when its row leaves, but what comes next is counted from what is being read.
  const open = browses ? rows.findIndex(({ row }) => isOpen(row)) : -1;
  const from = open >= 0 ? open + offset : cursor.value - (browses ? Math.sign(by) : 0);
  let target = Math.max(0, Math.min(total - 1, from + by));
  while (rows[target - offset]?.gone) target += Math.sign(by);
  if (target < 0 || target >= total) return;
  cursor.value = target;
  cursorWantsFocus = true;
  virtualizer.value.scrollToIndex(target);
  void nextTick(focusCursor);
}

function move(event: KeyboardEvent): void {
  const screenful = Math.floor(scroller.value!.clientHeight / ROW_HEIGHT);
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: screenful,
    PageUp: -screenful,
    End: Infinity,
    Home: -Infinity,
  };
  if (!steps[event.key]) return;
  event.preventDefault();
  const from = cursor.value;
  step(steps[event.key]!);
  if (event.shiftKey) gestures?.extend(from, cursor.value);
}

function pressOnRow(event: KeyboardEvent, row: Row, index: number): void {
  if (gestures?.key(event, row, index)) return;
  if (event.target !== event.currentTarget || !['Enter', ' '].includes(event.key)) return;
  event.preventDefault();
  emit('open', row);
}

watch(shown, async (after, before) => {
  const idAt = (index: number): RowId | undefined => before.rows[index - before.offset]?.row.id;
  const shift = (index: number): number | null => {
    const found = after.rows.findIndex(({ row }) => row.id === idAt(index));
    return found < 0 ? null : found + after.offset - index;
  };
  // Rows that come or go above the view must not push what is in it. The median ignores a row that itself moved.
  const top = topIndex();
  const shifts = [0, 1, 2, 3, 4].map((row) => shift(top + row)).filter((rows) => rows !== null);
  const drift = top > 0 ? (shifts.sort((a, b) => a - b)[shifts.length >> 1] ?? 0) : 0;
  cursor.value += shift(cursor.value) ?? 0;

  const hadFocus = scroller.value?.contains(document.activeElement);
  await nextTick();
  if (drift) scroller.value?.scrollBy(0, drift * ROW_HEIGHT);
  // The focused button or row may just have gone.
  const lostFocus =
    hadFocus && (document.activeElement === document.body || document.activeElement?.closest('[inert]'));
  if (lostFocus && !cursorWantsFocus) cursor.value = tabStop.value ?? 0;
  if (lostFocus || cursorWantsFocus) focusCursor();
});
</script>

<template>
  <div ref="root" class="table" v-on="listeners">
    <div
      class="grid"
      role="grid"
      :aria-label="label"
      :aria-rowcount="shown.total + 1"
      :aria-multiselectable="selection && true"
    >
      <div class="head" role="rowgroup">
        <div class="cells muted" role="row" aria-rowindex="1"><slot name="head" /></div>
      </div>
      <div
        ref="scroller"
        class="scroll body"
        role="rowgroup"
        @scroll.passive="emit('reach', topIndex())"
        @keydown="move"
      >
        <div class="sheet" role="presentation" :style="{ height: `${virtualizer.getTotalSize()}px` }">
          <div
            v-for="{ row, gone, index, start } in lines"
            :key="row.id"
            class="cells line inset-focus"
            role="row"
            :aria-rowindex="index + 2"
            :class="{ open: isOpen(row), chosen: selection?.has(row) }"
            :aria-selected="selection ? selection.has(row) : isOpen(row)"
            :aria-current="(selection && isOpen(row)) || undefined"
            :aria-hidden="gone || undefined"
            :inert="gone"
            :tabindex="index === tabStop ? 0 : -1"
            :style="{ height: `${ROW_HEIGHT}px`, top: `${start}px` }"
            v-on="menuListeners(() => menu(row))"
            @focusin="cursor = index"
            @click="gestures?.click($event, row, index) || emit('open', row)"
            @keydown="pressOnRow($event, row, index)"
          >
            <slot name="row" :row="row" :tabindex="index === tabStop ? 0 : -1" />
          </div>
        </div>
      </div>
    </div>
    <UiButton
      v-if="behind"
      class="catch-up"
      small
      :icon="ArrowDownUp"
      tip="Rows keep their places while you point at the list"
      :action="catchUp"
    >
      Sort again
    </UiButton>
  </div>
</template>

<style scoped>
.table,
.grid {
  position: relative;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.head,
.body {
  scrollbar-gutter: stable;
}
.head {
  flex: none;
  overflow: hidden;
  border-bottom: 1px solid var(--line);
  font-size: 11px;
  line-height: 28px;
  white-space: nowrap;
}
.body {
  overflow-x: hidden;
  overflow-anchor: none;
}
.sheet {
  position: relative;
}
.cells {
  display: grid;
  grid-template-columns: var(--columns);
  align-items: center;
  column-gap: 12px;
  padding: 0 4px 0 var(--gutter);
}
.line {
  --row: var(--page);
  position: absolute;
  inset-inline: 0;
  border-bottom: 1px solid var(--line);
  background: var(--row);
  cursor: default;
}
.line:hover {
  --row: var(--hover);
}
.line.open {
  --row: var(--hover);
  box-shadow: inset 2px 0 var(--text);
}
[aria-multiselectable] .line {
  user-select: none;
}
.line.chosen {
  --row: color-mix(in oklab, var(--blue) 7%, var(--page));
}
.line[inert] {
  opacity: 0.35;
}
.table .catch-up {
  position: absolute;
  bottom: 12px;
  left: 50%;
  border-radius: 12px;
  box-shadow: var(--shadow);
  translate: -50%;
}
</style>
