<script setup lang="ts">
import { Clock, Coins, FileDiff, FlaskConical, Hash } from '@lucide/vue';
import { computed } from 'vue';
import type { Pulse } from '#contract/conversation.ts';
import { vTip } from '../ui/overlays/tip.ts';
import { useSeconds } from '../ui/seconds.ts';
import { counted, formatCount } from '../ui/words.ts';
import { formatCost, formatSpan, formatTokens, UNKNOWN } from './pulse-words.ts';

const { pulse, since, until } = defineProps<{
  pulse: Pulse;
  since: number;
  /** Null while the run is live. */
  until: number | null;
}>();
const now = useSeconds(() => until === null);

function costTip({ tokens, unpricedTokens }: Pulse): string {
  if (tokens === null) return 'Cost: the agent has reported no use.';
  const unpriced = unpricedTokens > 0 ? ` ${formatCount(unpricedTokens)} tokens have no known price.` : '';
  return `Cost: an estimate at list prices, also on a subscription.${unpriced}`;
}

const figures = computed(() => {
  const { tokens, tests, files } = pulse;
  return [
    { name: 'Cost', icon: Coins, text: formatCost(pulse), tip: costTip(pulse) },
    {
      name: 'Tokens',
      icon: Hash,
      text: tokens === null ? UNKNOWN : `${formatTokens(tokens)} tokens`,
      tip: tokens === null ? 'Tokens: the agent has reported none.' : counted(tokens, 'token'),
    },
    {
      name: 'Time',
      icon: Clock,
      text: formatSpan((until ?? now.value) - since),
      tip: 'Time since the start',
    },
    {
      name: 'Tests',
      icon: FlaskConical,
      text: tests ?? UNKNOWN,
      tip: tests ? `The last tests ${tests}.` : 'Tests: no result has been seen.',
      failed: tests === 'failed',
    },
    {
      name: 'Files',
      icon: FileDiff,
      text: files === null ? UNKNOWN : counted(files, 'file'),
      tip: files === null ? 'Changed files: not counted yet.' : 'Changed files',
    },
  ];
});
</script>

<template>
  <div class="run-line muted small numeric" role="group" aria-label="Run figures">
    <span
      v-for="{ name, icon, text, tip, failed } in figures"
      :key="name"
      v-tip="tip"
      :class="{ 'toned tone-bad': failed }"
      ><component :is="icon" /><span class="unseen">{{ name }}: </span>{{ text }}</span
    >
  </div>
</template>

<style scoped>
.run-line {
  display: flex;
  flex-wrap: wrap;
  gap: 2px 14px;
}
.run-line > span {
  position: relative;
  display: inline-flex;
  align-items: center;
  gap: 4px;
  white-space: nowrap;
}
.run-line svg {
  width: 12px;
  height: 12px;
}
</style>
