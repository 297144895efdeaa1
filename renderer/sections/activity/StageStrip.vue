<script setup lang="ts">
import { useTemplateRef, watch } from 'vue';
import { PHASES } from '#contract/stages.ts';
import { useActivityChoices } from './choices.ts';
import { playMove } from './motion.ts';

/** Its slot is the marker, which sits on the column that has been reached. */
const { phase } = defineProps<{ phase: number }>();
const strip = useTemplateRef<HTMLElement>('strip');

watch(
  () => phase,
  (to, from) => playMove(strip.value!, from, to, useActivityChoices().movement),
  { flush: 'post' },
);
</script>

<template>
  <div ref="strip" class="strip" :style="{ '--phases': PHASES.length, '--reached': phase }">
    <span v-for="(name, index) in PHASES" :key="name" class="segment" :class="{ passed: index <= phase }" />
    <span class="trail" />
    <div class="marker"><slot /></div>
  </div>
</template>

<style scoped>
.strip {
  position: relative;
  display: grid;
  grid-template-columns: repeat(var(--phases), 1fr);
  gap: 4px;
}
.segment {
  height: 3px;
  border-radius: 2px;
  background: var(--line);
}
.passed {
  background: var(--track);
}
.trail {
  position: absolute;
  top: 50%;
  border-radius: 11px;
  opacity: 0;
  translate: 0 -50%;
}
.marker {
  position: absolute;
  top: 50%;
  left: calc((var(--reached) + 0.5) * 100% / var(--phases));
  display: grid;
  width: max-content;
  min-width: calc(100% / var(--phases));
  border-radius: 11px;
  box-shadow: 0 0 0 3px var(--row);
  translate: -50% -50%;
}
@container page (width < 1060px) {
  .strip {
    gap: 4px 2px;
  }
  .segment {
    height: 2px;
  }
  .marker {
    position: static;
    grid-area: 1 / 1 / 2 / -1;
    width: auto;
    box-shadow: none;
    translate: none;
  }
}
</style>
