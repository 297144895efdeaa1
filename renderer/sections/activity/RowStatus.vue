<script setup lang="ts">
import { computed } from 'vue';
import type { ActivityRow } from '#contract/activity.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { formatCost, formatTokens } from '../../shell/pulse-words.ts';
import WaitEnd from '../../shell/WaitEnd.vue';
import { usePresence } from '../../ui/presence.ts';
import { holdWords, trainWords } from './words.ts';

const REFERENCE = /((?:[\w.-]+\/[\w.-]+)?#\d+)/;

/** Who has the item, and what it waits for. */
const { row } = defineProps<{ row: ActivityRow; tabindex: number }>();
const overview = useOverview();
const presence = usePresence();
const navigation = useNavigation();

function workWords(): string[] {
  const pulse = overview.liveRuns.find(({ id }) => id === row.run)?.pulse;
  if (!pulse) return [row.why];
  const use = pulse.tokens === null ? [] : [formatCost(pulse), `${formatTokens(pulse.tokens)} tokens`];
  return [pulse.tool ?? row.why, ...use];
}

function reasons(): string[] {
  if (row.stage === 'held' && row.hold) return [holdWords(row.hold)];
  if (row.train && row.mover !== 'owner') {
    const place = trainWords(row.train, presence.now);
    return row.train.estimateAt === null ? [place, row.train.why] : [place];
  }
  return row.mover === 'agent' ? workWords() : [row.why];
}

/** For a blocked item, every second part is the reference of a blocker. */
const parts = computed(() => {
  const { pull, ref, claimant, why, stage } = row;
  const text = [
    ...(pull && pull.ref !== ref ? [`#${pull.number}`] : []),
    ...(claimant && (claimant.kind === 'agent' || !why.includes(claimant.name)) ? [claimant.name] : []),
    ...reasons(),
  ].join(' · ');
  return stage === 'blocked' ? text.split(REFERENCE) : [text];
});
</script>

<template>
  <template v-for="(part, index) in parts" :key="index">
    <button
      v-if="index % 2"
      type="button"
      class="text-link"
      :tabindex="tabindex"
      @click.stop="navigation.showItem(part.startsWith('#') ? row.repo + part : part, 'text')"
      v-text="part"
    />
    <template v-else>{{ part }}</template>
  </template>
  <WaitEnd v-if="row.stage === 'queued' && row.run" :key="row.run" :run="row.run" />
</template>
