<script setup lang="ts">
import { ref } from 'vue';
import type { SavedSearch } from '#contract/audit.ts';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import { currentFilter } from './audit-filter.ts';

/** Renames this search, or without one saves the search in use. */
const { saved } = defineProps<{ saved?: SavedSearch }>();
const filter = currentFilter();
const name = ref(saved?.name ?? filter.query?.slice(0, 60) ?? '');

function save(): Promise<unknown> {
  return saved
    ? call('audit.renameSearch', { id: saved.id, name: name.value })
    : call('audit.saveSearch', { name: name.value, filter });
}
</script>

<template>
  <UiDialog
    :title="saved ? 'Rename search' : 'Save search'"
    description="It is listed under Saved in the audit log, with its filters."
    :confirm="saved ? 'Rename' : 'Save'"
    :disabled="name.trim() ? null : 'Give it a name first.'"
    :submit="save"
  >
    <UiField v-model="name" label="Name" maxlength="60" />
  </UiDialog>
</template>
