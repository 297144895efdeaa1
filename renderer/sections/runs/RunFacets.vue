<script setup lang="ts">
import { computed } from 'vue';
import { useAgentChoices } from '../../shell/agent-choices.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import UiField from '../../ui/UiField.vue';
import { RANGES } from './run-filter.ts';

const navigation = useNavigation();
const overview = useOverview();
const { roles, backends } = useAgentChoices();

const facets = computed(() => [
  { key: 'repo', label: 'Repository', options: overview.repos.map(({ name }) => name) },
  { key: 'role', label: 'Role', options: roles.value },
  { key: 'backend', label: 'Backend', options: backends.value },
  { key: 'hours', label: 'Started in', options: RANGES },
]);
</script>

<template>
  <div class="stack facets">
    <UiField
      v-for="{ key, label, options } in facets"
      :key="key"
      :label="label"
      :options="[{ value: '', label: 'Any' }, ...options]"
      :model-value="navigation.query[key] ?? ''"
      @update:model-value="navigation.refine({ [key]: $event || undefined })"
    />
  </div>
</template>

<style scoped>
.facets {
  gap: 10px;
  width: 240px;
  padding: 8px;
}
</style>
