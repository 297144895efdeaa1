<script setup lang="ts">
import { computed } from 'vue';
import type { ItemRow } from '#contract/items.ts';
import type { RunRow } from '#contract/runs.ts';
import UiButton from '../ui/UiButton.vue';
import { itemCommands, runCommands } from './actions.ts';

const { row } = defineProps<{ row: ItemRow | RunRow }>();

const yours = computed(() => ('mover' in row ? row.mover === 'owner' : row.state === 'needs-you'));
const lead = computed(() => {
  if ('mover' in row) return itemCommands(row).find(({ id }) => id === row.lead);
  return runCommands(row).find(({ danger }) => !danger);
});
</script>

<template>
  <UiButton
    v-if="lead"
    :key="lead.id"
    class="lead"
    :kind="yours ? 'attention' : 'plain'"
    :disabled="lead.disabled"
    :tip="lead.tip"
    :action="lead.run"
  >
    {{ lead.id === 'approve' ? 'Approve' : lead.label }}
  </UiButton>
</template>
