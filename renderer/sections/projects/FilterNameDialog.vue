<script setup lang="ts">
import { ref } from 'vue';
import type { SavedFilter } from '#contract/projects.ts';
import { call } from '../../bridge.ts';
import { useItemFilter } from '../../shell/item-filter.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';

/** Renames this filter, or without one saves the filter in use. */
const { saved } = defineProps<{ saved?: SavedFilter }>();
const itemFilter = useItemFilter();
const name = ref(saved?.name ?? '');
const pinned = ref(saved?.pinned ?? true);

async function save(): Promise<void> {
  const fields = { name: name.value, pinned: pinned.value };
  if (saved) await call('filters.update', { id: saved.id, ...fields });
  else itemFilter.origin = (await call('filters.save', { ...fields, filter: itemFilter.filter })).id;
}
</script>

<template>
  <UiDialog
    :title="saved ? 'Rename filter' : 'Save filter'"
    description="It is listed under Saved in Projects."
    :confirm="saved ? 'Rename' : 'Save'"
    :disabled="name.trim() ? null : 'Give it a name first.'"
    :submit="save"
  >
    <UiField v-model="name" label="Name" maxlength="60" />
    <label class="row"><input v-model="pinned" type="checkbox" />Pin to the sidebar, with its count</label>
  </UiDialog>
</template>
