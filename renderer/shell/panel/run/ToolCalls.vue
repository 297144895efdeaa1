<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { ref } from 'vue';
import type { Message } from '#contract/conversation.ts';
import { counted } from '../../../ui/words.ts';

defineProps<{ calls: Message[] }>();
const emit = defineEmits<{ unfold: [] }>();
const open = ref(false);

function toggle(): void {
  open.value = !open.value;
  if (open.value) emit('unfold');
}
</script>

<template>
  <div class="muted small">
    <button type="button" class="row" :aria-expanded="open" @click="toggle">
      <component :is="open ? ChevronDown : ChevronRight" />
      <span class="count">{{ counted(calls.length, 'tool call') }}</span>
      <code v-if="!open" class="truncate" aria-hidden="true">{{ calls.at(-1)!.text }}</code>
    </button>
    <ol v-if="open" aria-label="Tool calls">
      <li v-for="call in calls" :key="call.id" class="mono wrap">{{ call.text }}</li>
    </ol>
  </div>
</template>

<style scoped>
button {
  gap: 5px;
  max-width: 100%;
}
button:hover {
  color: var(--text);
}
button svg {
  width: 13px;
}
.count {
  flex: none;
  margin-right: 4px;
  font-weight: 500;
}
ol {
  display: grid;
  gap: 3px;
  margin: 6px 0 0 6px;
  padding-left: 11px;
  border-left: 1px solid var(--line-strong);
}
</style>
