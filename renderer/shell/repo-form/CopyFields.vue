<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { reactive, watch } from 'vue';
import UiButton from '../../ui/UiButton.vue';
import UiField from '../../ui/UiField.vue';

const copy = defineModel<Record<string, string>>({ required: true });
const rows = reactive(Object.entries(copy.value).map(([path, source]) => ({ path, source })));

watch(rows, () => {
  const filled = rows.filter(({ path, source }) => path || source);
  copy.value = Object.fromEntries(
    filled.map(({ path, source }) => [path || source.split(/[/\\]/).at(-1)!, source]),
  );
});
</script>

<template>
  <p class="muted small">Put in each workspace and never pushed. The agent can read them.</p>
  <div v-for="(row, index) in rows" :key="index" class="row">
    <div class="grow">
      <UiField v-model="row.source" label="File on this computer" mono placeholder="~/code/api/.env.test" />
    </div>
    <div class="grow">
      <UiField v-model="row.path" label="Path in the repository" mono placeholder="Its own name, at the top">
        <UiButton
          kind="quiet"
          :icon="X"
          label="Do not copy this file"
          :action="() => rows.splice(index, 1)"
        />
      </UiField>
    </div>
  </div>
  <div>
    <UiButton small :icon="Plus" :action="() => rows.push({ path: '', source: '' })">Add a file</UiButton>
  </div>
</template>
