<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { call } from '../../../bridge.ts';
import UiChips from '../../../ui/UiChips.vue';
import UiDialog from '../../../ui/UiDialog.vue';
import UiField from '../../../ui/UiField.vue';
import { useAgentChoices } from '../../agent-choices.ts';
import { useNavigation } from '../../navigation.ts';
import { draftOf } from '../../panel/drafts.ts';
import { useRepoChoice } from '../repo-choice.ts';
import AttachmentList from './AttachmentList.vue';
import { toBase64 } from './attachments.ts';
import IssuePicker from './IssuePicker.vue';
import { usePreflight, type Work } from './preflight.ts';
import PreflightStrip from './PreflightStrip.vue';
import RecipePicker from './RecipePicker.vue';

type Source = 'request' | 'issue' | 'recipe';
const SOURCES: { value: Source; label: string }[] = [
  { value: 'request', label: 'A request' },
  { value: 'issue', label: 'An issue' },
  { value: 'recipe', label: 'A recipe' },
];

const { repo } = defineProps<{ repo?: string }>();
const navigation = useNavigation();
const { names, chosen } = useRepoChoice(repo);
const { roles, backends } = useAgentChoices();

const source = ref<Source>('request');
const item = ref('');
const recipe = ref('');
const task = draftOf('new-run');
const role = ref('');
const backend = ref('');
const model = ref('');
const files = ref<File[]>([]);

// An issue can be found in any repository, and the two choices must never disagree.
const repoOf = (ref: string): string => ref.slice(0, ref.indexOf('#')).toLowerCase();
watch(
  item,
  (ref) => (chosen.value = names.value.find((name) => name.toLowerCase() === repoOf(ref)) ?? chosen.value),
);
watch(chosen, (name) => name.toLowerCase() === repoOf(item.value) || (item.value = ''));

const work = computed<Work>(() => ({
  ...(source.value === 'issue' && item.value ? { item: item.value } : { repo: chosen.value }),
  recipe: (source.value === 'recipe' && recipe.value) || undefined,
  role: role.value || undefined,
  backend: backend.value || undefined,
  model: model.value.trim() || undefined,
}));
const preflight = usePreflight(work);
const skip = computed(() => preflight.result.value?.skip ?? null);

const obstacle = computed(() => {
  if (source.value === 'request' && !task.value.trim()) return 'Describe the task first.';
  if (source.value === 'issue' && !item.value) return 'Choose an issue first.';
  if (source.value === 'recipe' && !recipe.value) return 'Choose a recipe first.';
  if (preflight.pending.value) return null;
  return preflight.result.value?.checks.find(({ state }) => state === 'failed')?.detail ?? null;
});

async function start(): Promise<void> {
  // Only a skip that was shown for these very choices is overruled.
  const anyway = skip.value !== null && !preflight.pending.value;
  const request = { ...work.value, task: task.value.trim() || undefined, anyway };
  const attachments = await Promise.all(
    files.value.map(async (file) => ({ name: file.name, data: await toBase64(file) })),
  );
  navigation.dockRun((await call('runs.start', { ...request, attachments })).run);
  task.value = '';
}
</script>

<template>
  <UiDialog
    title="New run"
    description="An agent works in a workspace of its own, and you get a pull request or a report."
    :confirm="skip ? 'Run anyway' : 'Start run'"
    :disabled="obstacle"
    :submit="start"
    wide
  >
    <div class="columns">
      <div class="stack">
        <div class="row">
          <span class="muted small">Start from</span
          ><UiChips v-model="source" label="Start from" :options="SOURCES" />
        </div>
        <IssuePicker v-if="source === 'issue'" v-model="item" :repo="chosen" />
        <RecipePicker v-else-if="source === 'recipe'" v-model="recipe" />
        <UiField
          v-model="task"
          :label="source === 'request' ? 'Task' : 'More for the agent (optional)'"
          :rows="source === 'request' ? 8 : 2"
          :placeholder="
            source === 'request' ? 'What should change, and how will you know that it works?' : undefined
          "
        />
        <AttachmentList v-model="files" />
      </div>
      <div class="stack">
        <UiField v-model="chosen" label="Repository" :options="names" />
        <UiField v-model="role" label="Role" :options="[{ value: '', label: 'The default' }, ...roles]" />
        <UiField
          v-model="backend"
          label="Backend"
          :options="[{ value: '', label: 'As the role says' }, ...backends]"
        />
        <UiField v-model="model" label="Model" placeholder="As the role says" spellcheck="false" />
      </div>
    </div>
    <template #pinned><PreflightStrip :preflight="preflight" /></template>
  </UiDialog>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 200px;
  gap: 20px;
}
</style>
