<script setup lang="ts">
import type { AgentRun } from '#contract/agents.ts';
import { RUN_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import UiLookIcon from '../../ui/UiLookIcon.vue';
import { shortRef } from '../../ui/words.ts';

const { run } = defineProps<{ run: AgentRun }>();
const navigation = useNavigation();
</script>

<template>
  <button type="button" class="row run" @click="navigation.showRun(run.id, 'chat')">
    <UiLookIcon :look="RUN_LOOKS[run.state]" />
    <span v-if="run.item" class="mono muted">{{ shortRef(run.item) }}</span>
    <span class="truncate title">{{ run.title }}</span>
  </button>
</template>

<style scoped>
.run {
  gap: 6px;
  min-width: 0;
  max-width: 100%;
  min-height: 24px;
  white-space: nowrap;
}
.run:hover .title {
  text-decoration: underline;
}
</style>
