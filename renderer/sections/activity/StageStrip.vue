<script setup lang="ts">
import { computed } from 'vue';
import type { Standing } from '#contract/items.ts';
import { PHASES, STAGES } from '#contract/stages.ts';
import { stageLook } from '../../shell/looks.ts';
import UiPill from '../../ui/UiPill.vue';

const { standing } = defineProps<{ standing: Standing }>();
const reached = computed(() => PHASES.indexOf(STAGES[standing.stage].phase));
</script>

<template>
  <div class="strip" :style="{ '--phases': PHASES.length, '--reached': reached }">
    <span
      v-for="(phase, index) in PHASES"
      :key="phase"
      class="segment"
      :class="{ passed: index < reached, here: index === reached }"
    />
    <UiPill class="marker" :look="stageLook(standing)" :aria-description="`Phase: ${PHASES[reached]}`" />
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
.passed,
.here {
  background: var(--track);
}
.marker {
  position: absolute;
  top: 50%;
  left: calc((var(--reached) + 0.5) * 100% / var(--phases));
  min-width: calc(100% / var(--phases));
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
    box-shadow: none;
    translate: none;
  }
}
</style>
