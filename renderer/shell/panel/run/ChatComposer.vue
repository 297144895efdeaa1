<script setup lang="ts">
import { computed } from 'vue';
import type { RunDetail } from '#contract/runs.ts';
import { call } from '../../../bridge.ts';
import { useTask } from '../../../ui/task.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import { draftOf } from '../drafts.ts';

const { run } = defineProps<{ run: RunDetail }>();
const emit = defineEmits<{ sent: [] }>();
const draft = draftOf(`run.${run.id}`);
const { pending, problem, perform } = useTask();

const empty = computed(() => (draft.value.trim() ? null : 'Write the message first.'));
const placeholder = computed(() =>
  run.endedAt === null ? 'Message the agent' : 'Message the agent, which reopens this run',
);

async function send(): Promise<void> {
  if (empty.value || pending.value) return;
  const text = draft.value;
  await perform(async () => {
    await call('runs.send', { run: run.id, text });
    // Whatever was typed while it was on its way stays.
    if (draft.value.startsWith(text)) draft.value = draft.value.slice(text.length);
    emit('sent');
  });
}

function onEnter(event: KeyboardEvent): void {
  if (event.shiftKey || event.isComposing) return;
  event.preventDefault();
  void send();
}
</script>

<template>
  <UiNotice v-if="problem" class="problem">{{ problem }}</UiNotice>
  <form class="row" @submit.prevent="send">
    <textarea
      v-model="draft"
      class="text-box growing grow"
      aria-label="Message"
      aria-description="Enter sends. Shift Enter starts a new line."
      :placeholder="placeholder"
      @keydown.enter="onEnter"
    />
    <UiButton submit kind="primary" :disabled="empty" :pending="pending">Send</UiButton>
  </form>
</template>

<style scoped>
form {
  align-items: end;
}
form .button {
  --height: 34px;
}
.problem {
  margin-bottom: 8px;
}
</style>
