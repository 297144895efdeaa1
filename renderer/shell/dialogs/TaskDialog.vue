<script setup lang="ts">
import { ref } from 'vue';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import { useNavigation } from '../navigation.ts';
import { useRepoChoice } from './repo-choice.ts';

const { repo } = defineProps<{ repo?: string }>();
const navigation = useNavigation();
const { names, chosen } = useRepoChoice(repo);
const task = ref('');

async function start(): Promise<void> {
  const { run } = await call('runs.start', { repo: chosen.value, task: task.value });
  navigation.dockRun(run);
}
</script>

<template>
  <UiDialog
    title="Describe a task"
    description="An agent does it in a workspace of its own, and Skep opens a pull request for you to merge."
    confirm="Start run"
    :disabled="task.trim() ? null : 'Describe the task first.'"
    :submit="start"
  >
    <UiField v-model="chosen" label="Repository" :options="names" />
    <UiField
      v-model="task"
      label="Task"
      :rows="7"
      placeholder="What should change, and how will you know that it works?"
    />
  </UiDialog>
</template>
