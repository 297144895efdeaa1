<script setup lang="ts">
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, onMounted, onUpdated, ref, useTemplateRef, watch } from 'vue';
import type { Diff } from '#contract/diff.ts';
import { revealCharacters } from '../reveal.ts';
import UiRevealed from '../UiRevealed.vue';
import { useInks } from './colour/use-inks.ts';
import DiffFileHead from './DiffFileHead.vue';
import DiffLine from './DiffLine.vue';
import DiffRemark from './DiffRemark.vue';
import DiffSummary from './DiffSummary.vue';
import type { CodeLine } from './lines.ts';
import { keepReadingPlace } from './reading-place.ts';
import { endsLine, type Remark, type Row } from './rows.ts';
import { useJumps, type Place } from './use-jumps.ts';
import { useRows } from './use-rows.ts';

const HEIGHTS = { code: 20, note: 24, file: 34, remark: 88 };
/** About as many as fit before a line wraps. */
const COLUMNS = 80;
const KEYS: Record<string, ['file' | 'remark', 1 | -1]> = {
  ']': ['file', 1],
  '[': ['file', -1],
  n: ['remark', 1],
  p: ['remark', -1],
};

const { diff, remarks = [] } = defineProps<{
  diff: Diff;
  remarks?: Remark[];
  /** It shows work in progress, so its commit is only a snapshot. */
  unfinished?: boolean;
  commentable?: boolean;
}>();
/** A place to scroll to, cleared once that is done. */
const wanted = defineModel<Place | null>('wanted', { default: null });
const emit = defineEmits<{ comment: [line: CodeLine] }>();
defineSlots<{ tools(): unknown; under(props: { line: CodeLine }): unknown }>();
const scroller = useTemplateRef<HTMLElement>('scroller');
const rowList = useTemplateRef<HTMLElement>('rowList');

const layout = useRows(
  () => diff,
  () => remarks,
);
const { rows, files, remarksByFile, collapsed } = layout;
const suspect = computed(() => [...files.value.values()].filter(({ invisible }) => invisible).length);

// Long lines wrap, and so are measured: nothing can hide beyond the right edge.
const virtualizer = useVirtualizer(
  computed(() => {
    const list = rows.value;
    return {
      count: list.length,
      getItemKey: (index: number) => list[index]?.key ?? index,
      getScrollElement: () => scroller.value,
      estimateSize: (index: number) => guessHeight(list[index]),
      overscan: 20,
    };
  }),
);
const shown = computed(() =>
  virtualizer.value.getVirtualItems().map(({ index, start }) => ({ index, start, row: rows.value[index]! })),
);
const inksOf = useInks(() => shown.value.flatMap(({ row }) => (row.kind === 'code' ? row.line.hunk : [])));

keepReadingPlace(() => [diff, remarks], rows, virtualizer);

const { marked, step, goToFile, reveal } = useJumps(layout, virtualizer);
const announcement = computed(() => {
  const row = marked.value;
  if (row?.kind === 'remark') return `${row.remark.look.label}: ${row.remark.title}`;
  return row?.kind === 'file' ? row.file.path : '';
});
watch([wanted, scroller], async ([place]) => {
  if (!place) return;
  await reveal(place);
  wanted.value = null;
});

/** One line's comment button is in the tab order; the arrow keys reach the others. */
const cursor = ref<Row['key'] | null>(null);
const tabStop = computed(() => {
  const first = virtualizer.value.range?.startIndex ?? 0;
  const code = shown.value.filter(({ row }) => row.kind === 'code' && endsLine(row));
  return (code.find(({ row }) => row.key === cursor.value) ?? code.find(({ index }) => index >= first))
    ?.index;
});

function guessHeight(row: Row | undefined): number {
  const wraps = row?.kind === 'code' ? Math.floor((row.to - row.from) / COLUMNS) : 0;
  return HEIGHTS[row?.kind ?? 'code'] * (1 + wraps);
}

function onKey(event: KeyboardEvent): void {
  const move = KEYS[event.key];
  // Many keyboards need AltGr or Option for a bracket.
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
  if (!move || isShortcut || event.target instanceof HTMLTextAreaElement) return;
  event.preventDefault();
  void step(...move);
}

/** All at once, after they are in place: measuring each row as it is added would lay the page out again for each. */
function measure(): void {
  for (const row of rowList.value?.children ?? []) virtualizer.value.measureElement(row);
}
onMounted(measure);
onUpdated(measure);

function toggle(path: string): void {
  if (!collapsed.delete(path)) collapsed.add(path);
}
</script>

<template>
  <div class="diff" @keydown="onKey">
    <DiffSummary
      :diff="diff"
      :unfinished="unfinished"
      :suspect="suspect"
      :findings="remarks.length"
      @file="goToFile"
      @finding="step('remark', $event)"
    >
      <slot name="tools" />
    </DiffSummary>
    <div
      ref="scroller"
      class="scroll"
      role="group"
      aria-label="Diff"
      aria-keyshortcuts="] [ N P"
      tabindex="0"
    >
      <div class="sheet" :style="{ height: `${virtualizer.getTotalSize()}px` }">
        <div ref="rowList" :style="{ translate: `0 ${shown[0]?.start ?? 0}px` }">
          <div
            v-for="{ index, row } in shown"
            :key="row.key"
            :data-key="row.key"
            :data-index="index"
            :aria-current="row.key === marked?.key || undefined"
          >
            <template v-if="row.kind === 'code'">
              <DiffLine
                :row="row"
                :inks="inksOf(row.line.hunk)"
                :commentable="commentable"
                :tab-stop="commentable && index === tabStop"
                @focused="cursor = $event"
                @comment="emit('comment', $event)"
              />
              <slot v-if="endsLine(row)" name="under" :line="row.line" />
            </template>
            <DiffFileHead
              v-else-if="row.kind === 'file'"
              :file="row.file"
              :collapsed="collapsed.has(row.file.path)"
              :invisible="files.get(row.file.path)!.invisible"
              :findings="remarksByFile.get(row.file.path)?.length ?? 0"
              @click="toggle(row.file.path)"
            />
            <DiffRemark v-else-if="row.kind === 'remark'" :remark="row.remark" :astray="row.astray" />
            <div v-else class="note mono muted wrap"><UiRevealed :pieces="revealCharacters(row.text)" /></div>
          </div>
        </div>
      </div>
    </div>
    <span class="unseen" aria-live="polite">{{ announcement }}</span>
  </div>
</template>

<style scoped>
.diff {
  position: relative;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.scroll {
  outline: none;
  overflow-anchor: none;
  contain: layout paint;
}
/* The rows would paint over an outline. */
.diff:has(> .scroll:focus-visible)::after {
  content: '';
  position: absolute;
  inset: 0;
  border: 2px solid var(--blue);
  pointer-events: none;
}
.note {
  padding: 2px 18px;
  background: var(--hover);
  line-height: 20px;
}
[aria-current] > :first-child {
  outline: 1px solid var(--blue);
  outline-offset: -1px;
}
</style>
