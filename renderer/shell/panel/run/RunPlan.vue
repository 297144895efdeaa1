<script setup lang="ts">
import { Circle, CircleCheck, CircleDot, ListChecks } from '@lucide/vue';
import type { PlanStep } from '#contract/conversation.ts';
import type { Look } from '../../../ui/command.ts';
import UiEmpty from '../../../ui/UiEmpty.vue';
import UiLookIcon from '../../../ui/UiLookIcon.vue';

const LOOKS: Record<PlanStep['state'], Look> = {
  pending: { label: 'To do', icon: Circle, tone: 'neutral' },
  active: { label: 'In progress', icon: CircleDot, tone: 'active' },
  done: { label: 'Done', icon: CircleCheck, tone: 'good' },
};

defineProps<{ plan: PlanStep[] }>();
</script>

<template>
  <div v-if="plan.length > 0" class="stack padded">
    <p class="muted">{{ plan.filter(({ state }) => state === 'done').length }} of {{ plan.length }} done</p>
    <ol class="stack" aria-label="Plan">
      <li v-for="({ text, state }, index) in plan" :key="index" class="row">
        <UiLookIcon :look="LOOKS[state]" />
        <span class="grow wrap" :class="{ muted: state === 'done' }">{{ text }}</span>
      </li>
    </ol>
  </div>
  <UiEmpty
    v-else
    :icon="ListChecks"
    title="No plan"
    text="When the agent keeps a to-do list, its steps show here."
  />
</template>

<style scoped>
li {
  align-items: start;
}
li svg {
  margin-top: 2px;
}
</style>
