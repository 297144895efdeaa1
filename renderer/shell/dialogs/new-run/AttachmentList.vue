<script setup lang="ts">
import { Paperclip, X } from '@lucide/vue';
import { nextTick, onUnmounted, ref, useTemplateRef } from 'vue';
import { ATTACHMENT_LIMITS as LIMITS } from '#contract/attachments.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import { formatSize } from '../../../ui/words.ts';
import { refusalOf } from './attachments.ts';

const files = defineModel<File[]>({ required: true });
const chooser = useTemplateRef<HTMLInputElement>('chooser');
const list = useTemplateRef<HTMLElement>('list');
const notice = useTemplateRef<{ $el: HTMLElement }>('notice');
const refusals = ref<string[]>([]);

async function add(offered: File[]): Promise<void> {
  const taken: File[] = [];
  refusals.value = [];
  for (const file of offered) {
    const refusal = await refusalOf(file, [...files.value, ...taken]);
    if (refusal) refusals.value.push(`${file.name} was not attached. ${refusal}`);
    else taken.push(file);
  }
  files.value = [...files.value, ...taken];
  // In a short window the outcome would be below the fold.
  await nextTick();
  (notice.value?.$el ?? list.value)?.scrollIntoView({ block: 'nearest' });
}

function onChosen(): void {
  void add([...chooser.value!.files!]);
  chooser.value!.value = '';
}

function take(event: Event, transfer: DataTransfer | null): void {
  if (!transfer?.files.length) return;
  event.preventDefault();
  void add([...transfer.files]);
}

// The dialog is modal, so a file that is dropped or pasted anywhere is meant for it.
const listening = new AbortController();
const { signal } = listening;
document.addEventListener('paste', (event) => take(event, event.clipboardData), { signal });
document.addEventListener('drop', (event) => take(event, event.dataTransfer), { signal });
document.addEventListener(
  'dragover',
  (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  { signal },
);
onUnmounted(() => listening.abort());
</script>

<template>
  <div class="row">
    <UiButton :icon="Paperclip" :action="() => chooser!.click()">Attach files</UiButton>
    <p class="grow muted small">
      Or drop or paste them: {{ LIMITS.files }} files and {{ formatSize(LIMITS.total) }} in all.<br />An image
      may be {{ formatSize(LIMITS.image) }}, a PDF {{ formatSize(LIMITS.pdf) }} and text
      {{ formatSize(LIMITS.text) }}.
    </p>
    <input ref="chooser" type="file" multiple hidden @change="onChosen" />
  </div>
  <ul v-if="files.length > 0" ref="list" class="row files small" aria-label="Attachments">
    <li v-for="(file, index) in files" :key="index" class="row">
      <span class="truncate">{{ file.name }}</span><span class="muted size">{{ formatSize(file.size) }}</span>
      <UiButton
        kind="quiet"
        small
        :icon="X"
        :label="`Remove ${file.name}`"
        :action="() => (files = files.toSpliced(index, 1))"
      />
    </li>
  </ul>
  <UiNotice v-if="refusals.length > 0" ref="notice">{{ refusals.join('\n') }}</UiNotice>
</template>

<style scoped>
.files {
  flex-wrap: wrap;
  gap: 6px;
}
li {
  gap: 6px;
  max-width: 100%;
  padding-left: 9px;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);
}
.size {
  flex: none;
}
</style>
