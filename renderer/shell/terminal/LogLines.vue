<script setup lang="ts">
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, useTemplateRef, watch } from 'vue';
import { logPattern } from '#contract/logs.ts';

const LINE_HEIGHT = 18;

const { lines, query, current, follows } = defineProps<{
  lines: string[];
  query: string;
  current: number | null;
  /** Stays at the end as lines are added. */
  follows: boolean;
}>();
const emit = defineEmits<{ scrolled: [isAtEnd: boolean] }>();
const scroller = useTemplateRef<HTMLElement>('scroller');
const list = useVirtualizer(
  computed(() => ({
    count: lines.length,
    getScrollElement: () => scroller.value,
    estimateSize: () => LINE_HEIGHT,
    overscan: 40,
    paddingStart: 8,
    paddingEnd: 8,
  })),
);
let lastTop = 0;

/** Every second part is a match. */
function parts(line: string): string[] {
  return query ? line.split(new RegExp(`(${logPattern(query).source})`, 'i')) : [line];
}

function onScroll(): void {
  const { scrollTop, scrollHeight, clientHeight } = scroller.value!;
  const isAtEnd = scrollHeight - scrollTop - clientHeight < LINE_HEIGHT;
  // Rows that grow as they are measured move the end away too, but never move the view up.
  if (isAtEnd || scrollTop < lastTop) emit('scrolled', isAtEnd);
  lastTop = scrollTop;
}

watch(
  [() => list.value.getTotalSize(), () => follows, scroller],
  () => follows && scroller.value?.scrollTo({ top: scroller.value.scrollHeight }),
  { flush: 'post' },
);
watch(
  [() => current, scroller],
  () => current !== null && list.value.scrollToIndex(current, { align: 'center' }),
  {
    flush: 'post',
  },
);
</script>

<template>
  <div
    ref="scroller"
    class="scroll mono inset-focus"
    role="group"
    aria-label="Log"
    tabindex="0"
    @scroll="onScroll"
  >
    <div class="lines" :style="{ height: `${list.getTotalSize()}px` }">
      <div
        v-for="{ index, start } in list.getVirtualItems()"
        :key="index"
        :ref="(element) => list.measureElement(element as Element)"
        class="line wrap"
        :data-index="index"
        :aria-current="index === current || undefined"
        :style="{ top: `${start}px` }"
      >
        <component :is="at % 2 ? 'mark' : 'span'" v-for="(part, at) in parts(lines[index] ?? '')" :key="at">{{
          part
        }}</component>
      </div>
    </div>
  </div>
</template>

<style scoped>
.lines {
  position: relative;
}
.line {
  position: absolute;
  inset-inline: 0;
  min-height: 18px;
  padding: 0 14px 0 var(--gutter);
  line-height: 18px;
  white-space: pre-wrap;
}
.line[aria-current] {
  background: var(--chosen);
  box-shadow: inset 3px 0 var(--violet);
}
mark {
  border-radius: 2px;
  background: var(--violet-wash);
  color: var(--violet);
  font-weight: 700;
}
</style>
