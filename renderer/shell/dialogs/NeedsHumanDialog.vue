<script setup lang="ts">
import { ref } from 'vue';
import { CONSEQUENCES } from '#contract/consequences.ts';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';

defineProps<{ item: string }>();
const note = ref('');
</script>

<template>
  <UiDialog
    :title="`Mark ${item} needs-human?`"
    :description="CONSEQUENCES['needs-human']"
    confirm="Mark needs-human"
    :submit="() => call('items.needsHuman', { item, on: true, note })"
  >
    <UiField
      v-model="note"
      label="Why (optional)"
      maxlength="300"
      hint="Shown on its row, and only to you."
    />
  </UiDialog>
</template>
