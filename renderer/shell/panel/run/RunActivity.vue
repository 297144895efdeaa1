<script setup lang="ts">
import { Wrench } from '@lucide/vue';
import { computed } from 'vue';
import type { PlanStep, Pulse } from '#contract/conversation.ts';
import { useSeconds } from '../../../ui/seconds.ts';
import { formatSpan } from '../../pulse-words.ts';

const QUIET_AFTER_MS = 60_000;

const { pulse, plan } = defineProps<{ pulse: Pulse; plan: PlanStep[] }>();
const now = useSeconds(() => pulse.activeAt !== null);

const step = computed(() => plan.find(({ state }) => state === 'active')?.text);
const recency = computed(() => {
  if (pulse.activeAt === null) return 'no activity yet';
  const age = now.value - pulse.activeAt;
  return pulse.stalled || age >= QUIET_AFTER_MS
    ? `quiet ${formatSpan(age)}`
    : `active ${formatSpan(age)} ago`;
});
</script>

<template>
  <div class="row small" role="group" aria-label="Now">
    <span class="muted numeric recency">{{ recency }}</span>
    <span v-if="step" class="truncate">{{ step }}</span>
    <template v-if="pulse.tool">
      <Wrench class="muted" /><code class="grow truncate">{{ pulse.tool }}</code>
    </template>
  </div>
</template>

<style scoped>
.recency {
  flex: none;
  min-width: 88px;
}
span.truncate {
  max-width: 40%;
}
.row svg {
  width: 12px;
  height: 12px;
  margin-right: -3px;
}
</style>
