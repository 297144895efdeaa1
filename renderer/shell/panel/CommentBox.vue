<script setup lang="ts">
import { CircleX } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { ItemDetail } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { itemCommands } from '../actions.ts';
import { draftOf } from './drafts.ts';

const { item } = defineProps<{ item: ItemDetail }>();
const draft = draftOf(item.ref);
const previewing = ref(false);
const { pending, problem, perform } = useTask();

const close = computed(() => itemCommands(item).find(({ id }) => id === 'close'));
const empty = computed(() => (draft.value.trim() ? null : 'Write the comment first.'));

async function send(): Promise<void> {
  if (empty.value || pending.value) return;
  const body = draft.value;
  await perform(async () => {
    await call('items.comment', { item: item.ref, body });
    // Whatever was typed while it was on its way stays.
    if (draft.value.startsWith(body)) draft.value = draft.value.slice(body.length);
    previewing.value = false;
  });
}
</script>

<template>
  <form
    class="box"
    @submit.prevent="send"
    @keydown.ctrl.enter.prevent="send"
    @keydown.meta.enter.prevent="send"
  >
    <UiMarkdown v-if="previewing && !empty" class="scroll preview" tabindex="0" :text="draft" />
    <textarea
      v-else
      v-model="draft"
      class="text-box"
      aria-label="Comment"
      placeholder="Write a comment, in Markdown"
      @input="previewing = false"
    />
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <div class="row">
      <UiButton v-if="!empty" kind="quiet" :action="() => (previewing = !previewing)">{{
        previewing ? 'Edit' : 'Preview'
      }}</UiButton>
      <span class="grow" />
      <UiButton v-if="close" :icon="CircleX" :disabled="close.disabled" :action="close.run">{{
        close.label
      }}</UiButton>
      <UiButton submit kind="primary" :disabled="empty" :pending="pending">Comment</UiButton>
    </div>
  </form>
</template>

<style scoped>
.box {
  display: grid;
  flex: none;
  gap: 8px;
  padding: 10px 18px 12px;
  border-top: 1px solid var(--line);
}
textarea,
.preview {
  height: auto;
  min-height: 34px;
  max-height: 25vh;
  padding: 6px 10px;
  resize: none;
  field-sizing: content;
}
</style>
