<script setup lang="ts">
import { computed } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { formatCount } from '../../ui/words.ts';
import { AGENT_LOOKS, isRuledOut } from './roles.ts';

const ALWAYS = ['working', 'idle'];
const { data } = useLiveView('agents', () => ({}));

const counts = computed(() =>
  Object.entries(AGENT_LOOKS).flatMap(([state, { label }]) => {
    const count = data.value?.rows.filter(
      (agent) => agent.state === state && agent.backend && !isRuledOut(agent),
    ).length;
    return count || (count === 0 && ALWAYS.includes(state)) ? [{ label, count }] : [];
  }),
);
</script>

<template>
  <dl class="facts figures">
    <template v-for="{ label, count } in counts" :key="label">
      <dt>{{ label }}</dt>
      <dd>{{ formatCount(count) }}</dd>
    </template>
  </dl>
</template>
