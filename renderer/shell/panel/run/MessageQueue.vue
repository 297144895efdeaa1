<script setup lang="ts">
import { ArrowDown, ArrowUp, Pencil, X } from '@lucide/vue';
import { nextTick, onUnmounted, ref, useTemplateRef, watch } from 'vue';
import type { Message } from '#contract/conversation.ts';
import { call } from '../../../bridge.ts';
import { useOverlays } from '../../../ui/overlays/store.ts';
import UiButton from '../../../ui/UiButton.vue';
import { draftOf } from '../drafts.ts';

const { queue, run } = defineProps<{ queue: Message[]; run: string }>();
const overlays = useOverlays();
const root = useTemplateRef<HTMLElement>('root');
const editing = ref<{ id: number; before: string; text: string } | null>(null);

/** An edit that can no longer be saved goes to the composer, so that nothing typed is lost. */
function rescueEdit(): void {
  const edit = editing.value;
  editing.value = null;
  if (!edit || edit.text === edit.before) return;
  const draft = draftOf(`run.${run}`);
  draft.value = [draft.value, edit.text].filter(Boolean).join('\n\n');
  overlays.toast('Your edit was not saved to the queue. It is in the message box.');
}

async function edit({ id, text }: Message): Promise<void> {
  rescueEdit();
  editing.value = { id, before: text, text };
  await nextTick();
  root.value?.querySelector('textarea')?.focus();
}

function endEdit(): void {
  editing.value = null;
  root.value?.focus();
}

async function save(): Promise<void> {
  const { id, text } = editing.value!;
  await call('messages.edit', { message: id, text });
  endEdit();
}

watch(
  () => queue,
  async () => {
    if (!queue.some(({ id }) => id === editing.value?.id)) rescueEdit();
    // Moving an element takes the focus from it.
    const focused = document.activeElement as HTMLElement;
    if (!root.value?.contains(focused)) return;
    await nextTick();
    (focused.isConnected ? focused : root.value)?.focus();
  },
);
onUnmounted(rescueEdit);
</script>

<template>
  <section v-if="queue.length > 0" ref="root" aria-label="Queued messages" tabindex="-1">
    <p class="muted small">Queued until the agent's turn ends</p>
    <ol>
      <li v-for="(message, index) in queue" :key="message.id" class="row">
        <template v-if="editing?.id === message.id">
          <textarea
            v-model="editing.text"
            class="text-box growing grow"
            aria-label="Queued message"
            @keydown.esc.prevent="endEdit"
            @keydown.enter.exact="
              $event.isComposing || ($event.preventDefault(), overlays.attempt(root, save))
            "
          />
          <UiButton small kind="quiet" :action="endEdit">Cancel</UiButton>
          <UiButton small :disabled="editing.text.trim() ? null : 'The message is empty.'" :action="save"
            >Save</UiButton
          >
        </template>
        <template v-else>
          <p class="grow wrap text">{{ message.text }}</p>
          <template v-if="queue.length > 1">
            <UiButton
              small
              kind="quiet"
              :icon="ArrowUp"
              label="Move up"
              :disabled="index === 0 ? 'It is first.' : null"
              :action="() => call('messages.move', { message: message.id, by: -1 })"
            />
            <UiButton
              small
              kind="quiet"
              :icon="ArrowDown"
              label="Move down"
              :disabled="index === queue.length - 1 ? 'It is last.' : null"
              :action="() => call('messages.move', { message: message.id, by: 1 })"
            />
          </template>
          <UiButton small kind="quiet" :icon="Pencil" label="Edit" :action="() => edit(message)" />
          <UiButton
            small
            kind="quiet"
            :icon="X"
            label="Cancel message"
            :action="() => call('messages.cancel', { message: message.id })"
          />
          <UiButton
            small
            tip="Interrupts the agent's turn"
            :action="() => call('messages.sendNow', { message: message.id })"
            >Send now</UiButton
          >
        </template>
      </li>
    </ol>
  </section>
</template>

<style scoped>
section {
  margin-bottom: 8px;
  outline: none;
}
ol {
  max-height: 22vh;
  overflow-y: auto;
}
li {
  gap: 2px;
  margin-top: 4px;
  padding: 4px 4px 4px 10px;
  border: 1px dashed var(--line-strong);
  border-radius: var(--radius);
}
.text {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
</style>
