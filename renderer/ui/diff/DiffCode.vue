<script setup lang="ts">
import { h, type VNode } from 'vue';
import { hasInvisible, revealCharacters } from '../reveal.ts';
import UiRevealed from '../UiRevealed.vue';
import { CHANGED, INKS, type Inks } from './colour/inks.ts';

const { text, inks, offset } = defineProps<{
  text: string;
  /** Those of the whole hunk, in which `text` starts at `offset`. */
  inks: Inks | null;
  offset: number;
}>();

function Runs(): (VNode | string)[] {
  const runs: (VNode | string)[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    const ink = inks?.[offset + start] ?? 0;
    if (inks) while (end < text.length && (inks[offset + end] ?? 0) === ink) end++;
    else end = text.length;
    const run = text.slice(start, end);
    const content = hasInvisible(run) ? h(UiRevealed, { pieces: revealCharacters(run) }) : run;
    const classes = [`ink-${INKS[ink & ~CHANGED]}`, { changed: ink & CHANGED }];
    runs.push(ink ? h('span', { class: classes }, [content]) : content);
  }
  return runs;
}
</script>

<template>
  <span class="code"><Runs /></span>
</template>

<style scoped>
.code {
  padding-right: 10px;
  white-space: break-spaces;
  overflow-wrap: anywhere;
  tab-size: 4;
}
/* Each has a contrast of 4.5 or more on every wash, those of changed words included. */
:deep(.ink-comment) {
  color: light-dark(#555a64, #a6abb5);
}
:deep(.ink-keyword) {
  color: light-dark(#8f2483, #f0a3e2);
}
:deep(.ink-string) {
  color: light-dark(#0a6166, #7fd6d0);
}
:deep(.ink-constant) {
  color: light-dark(#1650b3, #94bfff);
}
:deep(.ink-name) {
  color: light-dark(#5a32b0, #c9b4ff);
}
:deep(.changed) {
  border-radius: 2px;
  background: var(--changed);
}
</style>
