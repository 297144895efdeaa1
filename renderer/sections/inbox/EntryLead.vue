<script setup lang="ts">
import { computed } from 'vue';
import type { InboxEntry } from '#contract/inbox.ts';
import UiButton from '../../ui/UiButton.vue';
import { entryLead } from './entry-commands.ts';
import { isWaiting } from './entry-words.ts';

const { entry } = defineProps<{ entry: InboxEntry }>();
const lead = computed(() => entryLead(entry));
</script>

<template>
  <UiButton
    v-if="lead"
    :key="lead.id"
    class="lead"
    :kind="isWaiting(entry) ? 'attention' : 'plain'"
    :tip="lead.tip"
    :action="lead.run"
  >
    {{ lead.id === 'approve' ? 'Approve' : lead.label }}
  </UiButton>
</template>
