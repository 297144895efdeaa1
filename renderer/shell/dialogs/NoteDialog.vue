<script setup lang="ts">
import { ref } from 'vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';

const { hint = 'The agent goes on in the same workspace, with this note.' } = defineProps<{
  action: string;
  why: string;
  hint?: string;
  send: (note?: string) => Promise<void>;
}>();
const note = ref('');
</script>

<template>
  <UiDialog
    :title="action"
    :description="why"
    :confirm="action"
    :submit="() => send(note.trim() || undefined)"
  >
    <UiField v-model="note" label="Note for the agent" :rows="5" :hint="hint" />
  </UiDialog>
</template>
