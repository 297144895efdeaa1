<script setup lang="ts">
import { ListTree, MessageSquarePlus } from '@lucide/vue';
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, reactive, ref, useTemplateRef } from 'vue';
import type { Diff } from '#contract/diff.ts';
import { openMenu } from '../overlays/menu.ts';
import { hasInvisible, revealCharacters } from '../reveal.ts';
import UiButton from '../UiButton.vue';
import UiRevealed from '../UiRevealed.vue';
import { counted, formatCount, shortSha } from '../words.ts';
import DiffFileHead from './DiffFileHead.vue';
import { keyedLinesOf, type CodeLine } from './lines.ts';
import { keepReadingPlace } from './reading-place.ts';

const LINE_HEIGHT = 20;
const SIGNS = { added: '+', removed: '−', same: '' };

const { diff } = defineProps<{
  diff: Diff;
  /** It shows work in progress, so its commit is only a snapshot. */
  unfinished?: boolean;
  commentable?: boolean;
}>();
const emit = defineEmits<{ comment: [line: CodeLine] }>();
defineSlots<{ tools(): unknown; under(props: { line: CodeLine }): unknown }>();
const scroller = useTemplateRef<HTMLElement>('scroller');
const collapsed = reactive(new Set<string>());

const files = computed(() => diff.files.map((file) => ({ path: file.path, lines: keyedLinesOf(file) })));
const lines = computed(() =>
  files.value.flatMap((file) => (collapsed.has(file.path) ? file.lines.slice(0, 1) : file.lines)),
);
const suspect = computed(
  () => new Set(diff.files.filter((file) => hasInvisible(file.path + file.patch)).map((file) => file.path)),
);
const omitted = computed(() => diff.files.filter((file) => file.omitted).length);

// Long lines wrap, and so are measured: nothing can hide beyond the right edge.
const virtualizer = useVirtualizer(
  computed(() => ({
    count: lines.value.length,
    getItemKey: (index: number) => lines.value[index]?.key ?? index,
    getScrollElement: () => scroller.value,
    estimateSize: () => LINE_HEIGHT,
    overscan: 20,
  })),
);
const shown = computed(() =>
  virtualizer.value
    .getVirtualItems()
    .map(({ index, start }) => ({ index, start, line: lines.value[index]! })),
);

keepReadingPlace(() => diff, lines, virtualizer);

/** One line's comment button is in the tab order; the arrow keys reach the others. */
const cursor = ref<string | null>(null);
const tabStop = computed(() => {
  const first = virtualizer.value.range?.startIndex ?? 0;
  const code = shown.value.filter(({ line }) => 'after' in line);
  return (code.find(({ line }) => line.key === cursor.value) ?? code.find(({ index }) => index >= first))
    ?.index;
});

function step(event: KeyboardEvent, by: 1 | -1): void {
  const buttons = [...scroller.value!.querySelectorAll<HTMLElement>('.add')];
  buttons[buttons.indexOf(event.target as HTMLElement) + by]?.focus();
}

function total(key: 'additions' | 'deletions'): string {
  return formatCount(diff.files.reduce((sum, file) => sum + file[key], 0));
}

function measure(element: unknown): void {
  if (element instanceof HTMLElement) virtualizer.value.measureElement(element);
}

function toggle(path: string): void {
  if (!collapsed.delete(path)) collapsed.add(path);
}

function listFiles(event: MouseEvent): void {
  const commands = lines.value.flatMap((line, index) =>
    line.kind === 'file'
      ? [{ label: line.file.path, run: () => virtualizer.value.scrollToIndex(index, { align: 'start' }) }]
      : [],
  );
  openMenu(event, { label: 'Files', commands });
}
</script>

<template>
  <div class="diff">
    <div class="row summary small">
      <span>{{ counted(diff.files.length, 'file') }}</span>
      <span class="tone-good toned numeric">+{{ total('additions') }}</span>
      <span class="tone-bad toned numeric">−{{ total('deletions') }}</span>
      <span class="grow muted">
        <template v-if="unfinished">so far</template
        ><template v-else
          >at <code>{{ shortSha(diff.headSha) }}</code></template
        >
        <span v-if="omitted" class="flag"> · {{ omitted }} not shown</span>
        <span v-if="suspect.size" class="flag">
          · invisible characters in {{ counted(suspect.size, 'file') }}</span
        >
      </span>
      <slot name="tools" />
      <UiButton
        v-if="diff.files.length > 1"
        kind="quiet"
        small
        :icon="ListTree"
        aria-haspopup="menu"
        :action="listFiles"
        >Go to file</UiButton
      >
    </div>
    <div ref="scroller" class="scroll inset-focus" role="group" aria-label="Diff" tabindex="0">
      <div class="sheet" :style="{ height: `${virtualizer.getTotalSize()}px` }">
        <div :style="{ translate: `0 ${shown[0]?.start ?? 0}px` }">
          <div
            v-for="{ index, line } in shown"
            :key="line.key"
            :ref="measure"
            :data-key="line.key"
            :data-index="index"
          >
            <DiffFileHead
              v-if="line.kind === 'file'"
              :file="line.file"
              :collapsed="collapsed.has(line.file.path)"
              :invisible="suspect.has(line.file.path)"
              @click="toggle(line.file.path)"
            />
            <div v-else-if="line.kind === 'note'" class="note mono muted wrap">
              <UiRevealed :pieces="revealCharacters(line.text)" />
            </div>
            <template v-else
              ><div class="line mono" :class="line.kind">
                <button
                  v-if="commentable"
                  type="button"
                  class="add inset-focus"
                  :aria-label="`Comment on ${line.kind === 'removed' ? 'removed ' : ''}line ${line.after ?? line.before} of ${line.path}`"
                  :tabindex="index === tabStop ? 0 : -1"
                  @focus="cursor = line.key"
                  @keydown.up.prevent="step($event, -1)"
                  @keydown.down.prevent="step($event, 1)"
                  @click="emit('comment', line)"
                >
                  <MessageSquarePlus />
                </button>
                <span class="number">{{ line.before }}</span>
                <span class="number">{{ line.after }}</span>
                <span class="sign">{{ SIGNS[line.kind] }}</span>
                <span class="code" :class="{ crlf: line.crlf }"
                  ><UiRevealed :pieces="revealCharacters(line.text)"
                /></span>
              </div>
              <slot name="under" :line="line"
            /></template>
          </div>
        </div>
      </div>
    </div>
  </div>
</template>

<style scoped>
.diff {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.summary {
  flex: none;
  min-height: 36px;
  padding: 4px 10px 4px 18px;
}
.flag {
  color: var(--violet);
}
.scroll {
  overflow-anchor: none;
}
.note {
  padding: 2px 18px;
  background: var(--hover);
  line-height: 20px;
}
.add {
  position: absolute;
  inset: 0 auto 0 0;
  width: 104px;
  padding: 2px 0 0 3px;
  display: flex;
  color: var(--blue);
  opacity: 0;
}
.line:hover .add,
.add:focus-visible {
  opacity: 1;
}
.line {
  position: relative;
  display: grid;
  grid-template-columns: 42px 42px 20px minmax(0, 1fr);
  min-height: 20px;
  line-height: 20px;
}
.number {
  color: var(--muted);
  font-size: 11px;
  text-align: end;
  user-select: none;
}
.sign {
  color: var(--tone);
  text-align: center;
  user-select: none;
}
.code {
  padding-right: 10px;
  white-space: break-spaces;
  overflow-wrap: anywhere;
  tab-size: 4;
}
.crlf::after {
  content: ' CR';
  color: var(--muted);
  font-size: 9px;
}
.added {
  --tone: var(--green);
  background: var(--green-wash);
}
.removed {
  --tone: var(--red);
  background: var(--red-wash);
}
</style>
