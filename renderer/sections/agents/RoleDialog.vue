<script setup lang="ts">
import { computed, reactive, watch } from 'vue';
import type { RoleSettings } from '#contract/agents.ts';
import { call } from '../../bridge.ts';
import { useLiveView } from '../../shell/live-view.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import FallbackField from './FallbackField.vue';
import ModelField from './ModelField.vue';

const { role, saved } = defineProps<{ role: string | null; saved: RoleSettings | null }>();
const { data } = useLiveView('backends', () => ({}));

const form = reactive({
  name: '',
  about: saved?.about ?? '',
  backend: saved?.backend ?? '',
  model: saved?.model ?? '',
  effort: saved?.effort ?? '',
  fallback: [...(saved?.fallback ?? [])],
  prompt: saved?.prompt ?? '',
});

const backends = computed(() => data.value?.rows ?? []);
const usual = computed(() => backends.value.find(({ isDefault }) => isDefault));
const chosen = computed(() =>
  form.backend ? backends.value.find(({ id }) => id === form.backend) : usual.value,
);
const backendOptions = computed(() => [
  { value: '', label: usual.value ? `Default (${usual.value.label})` : 'Default' },
  ...backends.value.map(({ id, label, state }) => ({
    value: id,
    label: state === 'missing' ? `${label} (not installed)` : label,
  })),
]);
const fallbackOptions = computed(() =>
  backendOptions.value.filter(
    ({ value }) => value && (value !== chosen.value?.id || form.fallback.includes(value)),
  ),
);
const effortOptions = computed(() => [
  { value: '', label: 'Default' },
  ...new Set([...(chosen.value?.efforts ?? []), form.effort].filter(Boolean)),
]);

// One CLI's model and effort mean nothing to another.
watch(
  () => chosen.value?.id,
  (_, before) => before && Object.assign(form, { model: '', effort: '' }),
);

const lacking = computed(() => {
  if (role === null && !form.name.trim()) return 'Give the role a name.';
  return form.prompt.trim() ? null : 'Write its prompt.';
});

function submit(): Promise<void> {
  const fields = {
    about: form.about.trim() || null,
    backend: form.backend || null,
    model: form.model.trim() || null,
    effort: form.effort || null,
    // An empty list in the file is the owner's way to refuse the default one.
    fallback: form.fallback.length > 0 || saved?.fallback?.length === 0 ? [...form.fallback] : null,
    prompt: form.prompt,
  };
  return role === null
    ? call('agents.add', { role: form.name, ...fields })
    : call('agents.save', { role, ...fields });
}
</script>

<template>
  <UiDialog
    :title="role === null ? 'Add a role' : `Settings of ${role}`"
    description="A role is a prompt, with the CLI and model that follow it. Choose it when you start a run."
    :confirm="role === null ? 'Add role' : 'Save'"
    :disabled="lacking"
    :submit="submit"
    wide
  >
    <UiField v-if="role === null" v-model="form.name" label="Name" mono placeholder="docs-writer" />
    <UiField
      v-model="form.about"
      label="What it is for"
      maxlength="200"
      placeholder="One line, for its card"
    />
    <div class="choices">
      <UiField v-model="form.backend" label="Runs on" :options="backendOptions" />
      <template v-if="chosen?.kind !== 'command'">
        <ModelField
          v-model="form.model"
          :gateway="chosen?.gateway ?? null"
          :placeholder="chosen?.model ?? 'Default'"
        />
        <UiField
          v-if="effortOptions.length > 1"
          v-model="form.effort"
          label="Effort"
          :options="effortOptions"
        />
      </template>
    </div>
    <FallbackField v-model="form.fallback" :options="fallbackOptions" />
    <UiField
      v-model="form.prompt"
      label="Prompt"
      :rows="10"
      hint="Skep adds the task, the repository's guidance, its own tools and how to hand in the work."
    />
    <template #aside>
      <UiButton
        v-if="saved?.defaultPrompt && form.prompt.trim() !== saved.defaultPrompt"
        kind="quiet"
        :action="() => (form.prompt = saved!.defaultPrompt!)"
        >Use the default prompt</UiButton
      >
    </template>
  </UiDialog>
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: 3fr 4fr 2fr;
  align-items: start;
  gap: 12px;
}
</style>
