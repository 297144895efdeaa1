<script setup lang="ts">
import { computed } from 'vue';
import type { AuditEntry } from '#contract/audit.ts';
import { ACTORS } from '../../shell/actors.ts';
import UiDialog from '../../ui/UiDialog.vue';
import { copyEntry } from './copy-entry.ts';

const { entry } = defineProps<{ entry: AuditEntry }>();
const facts = computed(() =>
  Object.entries({
    Who: ACTORS[entry.actor].name,
    Action: entry.action + (entry.sensitive ? ' (sensitive)' : ''),
    Repository: entry.repo,
    Item: entry.item,
    Run: entry.run,
  }).filter(([, value]) => value),
);
</script>

<template>
  <UiDialog
    :title="`Entry ${entry.id}`"
    :description="new Date(entry.at).toLocaleString([], { dateStyle: 'full', timeStyle: 'long' })"
    confirm="Copy as JSON"
    :submit="() => copyEntry(entry)"
  >
    <p class="verbatim">{{ entry.text }}</p>
    <dl class="facts">
      <template v-for="[name, value] in facts" :key="name">
        <dt>{{ name }}</dt>
        <dd class="wrap">{{ value }}</dd>
      </template>
    </dl>
  </UiDialog>
</template>
