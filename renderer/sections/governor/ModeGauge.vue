<script setup lang="ts">
import { Settings } from '@lucide/vue';
import { computed } from 'vue';
import type { GovernorStatus } from '#contract/governor.ts';
import { MODES } from '#contract/levels.ts';
import { MODE_NAMES } from '../../shell/governor-words.ts';
import { useOverview } from '../../shell/overview.ts';
import { editThresholds } from '../../shell/questions.ts';
import UiButton from '../../ui/UiButton.vue';
import { counted, formatCount, formatMoment } from '../../ui/words.ts';

const { status } = defineProps<{ status: GovernorStatus }>();
const overview = useOverview();

/** Each mode gets a quarter of the gauge, however far apart the thresholds are. */
const zones = computed(() => {
  const { quiet, busy, surge } = status.thresholds;
  const edges = [0, quiet, busy, surge, surge * 2];
  return MODES.map((mode, index) => {
    const [from, to] = [edges[index]!, edges[index + 1]!];
    const filled = Math.max(0, Math.min(1, (status.actionable - from) / Math.max(to - from, 1)));
    return { mode, filled, range: index === 0 ? `to ${formatCount(to)}` : `over ${formatCount(from)}` };
  });
});
</script>

<template>
  <section class="card gauge" aria-label="Mode">
    <div class="figure">
      <span class="muted small">{{ counted(status.actionable, 'actionable item') }}</span>
      <strong>{{ MODE_NAMES[status.mode] }}</strong>
    </div>
    <div class="row scale">
      <ol class="grow zones">
        <li v-for="{ mode, filled, range } in zones" :key="mode" :aria-current="mode === status.mode">
          <div class="track"><div :style="{ width: `${filled * 100}%` }" /></div>
          <span class="small numeric"
            ><span class="name">{{ MODE_NAMES[mode] }}</span> {{ range }}</span
          >
        </li>
      </ol>
      <UiButton kind="quiet" :icon="Settings" label="Change thresholds" :action="editThresholds" />
    </div>
    <div class="figure">
      <span class="muted small">Slots in use</span>
      <strong class="numeric">{{ status.slots.used }} of {{ status.slots.total }}</strong>
    </div>
    <div class="figure">
      <span class="muted small">Next wake</span>
      <strong v-if="overview.paused">Paused</strong>
      <strong v-else class="numeric">{{
        status.nextWakeAt ? formatMoment(status.nextWakeAt) : 'On a change'
      }}</strong>
    </div>
  </section>
</template>

<style scoped>
.gauge {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  align-items: center;
  justify-content: space-between;
  gap: 10px 32px;
  margin: 0 14px 8px var(--gutter);
  padding: 12px 16px;
}
.figure {
  display: grid;
}
.figure strong {
  font-size: 17px;
}
.scale {
  flex: 1;
}
.zones {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  gap: 3px;
  color: var(--muted);
}
.track {
  height: 8px;
  margin: 6px 0 4px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--line);
}
.track div {
  height: 100%;
  background: var(--blue);
}
[aria-current='true'] .name {
  color: var(--text);
  font-weight: 600;
}
@container page (width < 860px) {
  .scale {
    flex-basis: 100%;
    order: 1;
  }
}
</style>
