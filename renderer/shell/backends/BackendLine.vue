<script setup lang="ts">
import { CircleCheck, CircleDashed, Hourglass, UserRound } from '@lucide/vue';
import { computed } from 'vue';
import type { BackendRow } from '#contract/agents.ts';
import type { Look } from '../../ui/command.ts';
import { holdInWords, isBetterDefault, remediesOf, switchTo } from './remedies.ts';
import RemedyButtons from './RemedyButtons.vue';
import SetupLine from './SetupLine.vue';

const LOOKS: Record<BackendRow['state'] | 'limit', Look> = {
  ready: { label: 'Ready', icon: CircleCheck, tone: 'good' },
  'signed-out': { label: 'Signed out', icon: UserRound, tone: 'attention' },
  missing: { label: 'Missing', icon: CircleDashed, tone: 'neutral' },
  limit: { label: 'At its limit', icon: Hourglass, tone: 'neutral' },
};

const { backend, all } = defineProps<{ backend: BackendRow; all: BackendRow[] }>();

const look = computed((): Look => {
  const found = LOOKS[backend.state === 'ready' ? (backend.hold?.cause ?? 'ready') : backend.state];
  // One that nothing uses asks nothing of the owner.
  return found.tone === 'attention' && !backend.inUse ? { ...found, tone: 'neutral' } : found;
});
const remedies = computed(() => {
  if (!isBetterDefault(backend, all)) return remediesOf(backend);
  const isOnlyWay = all.some(({ isDefault, state }) => isDefault && state === 'missing');
  // Switching starts the sign-in, unless there is also a key to choose.
  return [
    { ...switchTo(backend), needsYou: isOnlyWay },
    ...(backend.unusedKeyEnv ? remediesOf(backend) : []),
  ];
});
</script>

<template>
  <SetupLine
    :name="backend.label"
    :look="look"
    :detail="[backend.detail, holdInWords(backend)].filter(Boolean).join(' ')"
    :command="backend.state === 'missing' ? backend.installCommand : null"
  >
    <RemedyButtons :remedies="remedies" />
    <template #end><slot /></template>
  </SetupLine>
</template>
