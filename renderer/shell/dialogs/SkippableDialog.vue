<script setup lang="ts">
import { ref } from 'vue';
import UiDialog from '../../ui/UiDialog.vue';

const { question, stopAsking } = defineProps<{
  question: InstanceType<typeof UiDialog>['$props'];
  stopAsking: () => void;
}>();
const skips = ref(false);

/** The tick counts only with an action that has worked. */
async function submit(): Promise<void> {
  await question.submit?.();
  if (skips.value) stopAsking();
}
</script>

<template>
  <UiDialog v-bind="question" :submit="submit">
    <template #aside>
      <label class="row muted"><input v-model="skips" type="checkbox" />Don't ask again</label>
    </template>
  </UiDialog>
</template>
