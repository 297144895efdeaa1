<script setup lang="ts">
import { computed } from 'vue';
import type { CoverageReading } from '#contract/overview.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import UiTime from '../../ui/UiTime.vue';
import { shortRef } from '../../ui/words.ts';

const { readings } = defineProps<{ readings: CoverageReading[] }>();

const known = computed(() => readings.filter(({ percent }) => percent !== null));
const mean = computed(() => known.value.reduce((sum, { percent }) => sum + percent!, 0) / known.value.length);
const failed = computed(() => readings.find(({ problem }) => problem));
const each = computed(() =>
  known.value
    .slice(0, 12)
    .map(({ repo, percent }) => `${shortRef(repo)} ${percent}%`)
    .join(', '),
);
</script>

<template>
  <div class="card tile" role="group" aria-label="Test coverage">
    <h2>Test coverage</h2>
    <template v-if="known.length > 0">
      <span class="value numeric">{{ Number(mean.toFixed(1)) }}%</span>
      <span class="meter"><span :style="{ width: `${mean}%` }" /></span>
      <p v-tip="each" class="muted small wrap">
        {{ known.length > 1 ? `Mean of ${known.length} repositories` : shortRef(known[0]!.repo) }}, read
        <UiTime :at="Math.min(...known.map(({ readAt }) => readAt!))" ago />
      </p>
    </template>
    <p v-else class="muted">Unknown</p>
    <p v-if="failed" class="small wrap tone-bad toned">{{ shortRef(failed.repo) }}: {{ failed.problem }}</p>
  </div>
</template>

<style scoped>
.tile {
  display: grid;
  align-content: start;
  gap: 5px;
  padding: 9px 12px;
}
.value {
  font-size: 24px;
  font-weight: 600;
  letter-spacing: -0.02em;
  line-height: 1.3;
}
.meter,
.meter span {
  display: block;
  height: 7px;
  border-radius: 2px;
  background: var(--line);
}
.meter span {
  background: var(--green);
}
</style>
