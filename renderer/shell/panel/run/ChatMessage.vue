<script setup lang="ts">
import { Bot, Cog } from '@lucide/vue';
import { computed } from 'vue';
import type { Message } from '#contract/conversation.ts';
import UiMarkdown from '../../../ui/UiMarkdown.vue';
import UiTime from '../../../ui/UiTime.vue';
import ChatBubble from './ChatBubble.vue';

const NOTES: Partial<Record<Message['state'], string>> = { sending: 'Sending', withdrawn: 'Not delivered' };

const { message } = defineProps<{ message: Message; agent: string }>();
/** What Skep tells an agent can hold a whole test log, so all but its first line is folded. */
const lines = computed(() => message.text.trim().split('\n'));
</script>

<template>
  <ChatBubble v-if="message.kind === 'owner'" label="You" :at="message.at" :note="NOTES[message.state]">{{
    message.text
  }}</ChatBubble>
  <article v-else-if="message.kind === 'agent'" aria-label="Agent">
    <p class="row muted small by"><Bot />{{ agent }} · <UiTime :at="message.at" ago /></p>
    <UiMarkdown :text="message.text" />
  </article>
  <article v-else class="row muted small by event" aria-label="Skep">
    <Cog />
    <details v-if="lines.length > 1" class="grow wrap">
      <summary>{{ lines[0] }}</summary>
      <pre class="verbatim">{{ lines.slice(1).join('\n').trim() }}</pre>
    </details>
    <p v-else class="grow wrap">{{ message.text }}</p>
  </article>
</template>

<style scoped>
.by {
  gap: 5px;
  margin-bottom: 3px;
}
.by svg {
  width: 13px;
  height: 18px;
}
.event {
  align-items: start;
  margin: 0;
}
pre {
  margin-top: 6px;
}
</style>
