<script setup lang="ts">
import { ref } from 'vue';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import { useRepoChoice } from './repo-choice.ts';

const { repo } = defineProps<{ repo?: string }>();
const overlays = useOverlays();
const { names, chosen } = useRepoChoice(repo);
const title = ref('');
const body = ref('');

async function create(): Promise<void> {
  const { item } = await call('items.create', { repo: chosen.value, title: title.value, body: body.value });
  overlays.toast(item ? `Opened ${item}` : 'Saved. The issue opens as soon as the forge answers.');
}
</script>

<template>
  <UiDialog
    title="New issue"
    description="It appears in Activity, where Fix hands it to an agent."
    confirm="Open issue"
    :disabled="title.trim() ? null : 'Give it a title first.'"
    :submit="create"
  >
    <UiField v-model="chosen" label="Repository" :options="names" />
    <UiField v-model="title" label="Title" />
    <UiField v-model="body" label="Description" :rows="7" hint="Optional. Markdown works here." />
  </UiDialog>
</template>
