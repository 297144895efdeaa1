<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { ItemDetail } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import { hiddenIn, revealCharacters, revealMarkdown } from '../../ui/reveal.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiRevealed from '../../ui/UiRevealed.vue';
import { counted, shortSha } from '../../ui/words.ts';
import { useLiveView } from '../live-view.ts';
import OutsiderTicks from './OutsiderTicks.vue';
import { useTicks } from './ticks.ts';

/** With a commit, the item is a pull request, and that commit is accepted together with its text. */
const { item, headSha, baseRef } = defineProps<{ item: string; headSha?: string; baseRef?: string }>();
const { problem, perform } = useTask();
const { data: live } = useLiveView('item', () => ({ item }));

/** Read once and never updated behind the owner's back: its digest is what they accept. */
const shown = shallowRef<ItemDetail | null>(null);
const title = computed(() => revealCharacters(shown.value?.title ?? ''));
const body = computed(() => revealMarkdown(shown.value?.body ?? ''));
const edited = computed(
  () => shown.value && live.value?.meta && live.value.meta.digest !== shown.value.digest,
);

const hidden = computed(() => hiddenIn([...title.value, ...body.value]));
const ticks = useTicks(item);

const description = headSha
  ? `Agents will read exactly this text and commit ${shortSha(headSha)}, and its code will be run on this computer, as an agent's is. After a new commit, Skep asks you again.`
  : 'Agents will read exactly this text and may act on it. If it is edited later, Skep asks you again.';

async function accept(): Promise<void> {
  const { digest } = shown.value!;
  // First, since the governor may take it the moment that it is accepted.
  await ticks.save();
  await (headSha
    ? call('pulls.accept', { item, headSha, baseRef, digest })
    : call('items.accept', { item, digest }));
}

function read(): Promise<void> {
  return perform(async () => {
    const detail = await call('items.get', { item });
    if (detail.kind === 'issue') await ticks.read();
    shown.value = detail;
  });
}
void read();
</script>

<template>
  <UiDialog
    :title="`Accept ${item}?`"
    :description="description"
    :confirm="headSha ? 'Accept and run its code' : 'Accept this text'"
    kind="attention"
    wide
    :disabled="shown ? null : 'The text has not been read yet.'"
    :submit="accept"
  >
    <UiNotice v-if="problem">
      {{ problem }}
      <template #actions><UiButton small :action="read">Try again</UiButton></template>
    </UiNotice>
    <template v-if="shown">
      <UiNotice v-if="hidden" tone="neutral">{{ hidden }}</UiNotice>
      <div class="verbatim raw" role="group" aria-label="Raw text" tabindex="0">
        <pre><strong><UiRevealed :pieces="title" /></strong></pre>
        <pre><UiRevealed :pieces="body" /></pre>
      </div>
      <p class="muted small">
        Written by {{ shown.author }} · {{ counted(shown.body.split('\n').length, 'line') }}
      </p>
      <UiNotice v-if="edited" tone="attention">
        It has been edited since this text was read.
        <template #actions><UiButton small :action="read">Show the new text</UiButton></template>
      </UiNotice>
      <template v-if="ticks.parts.value.length > 0">
        <p>Tick what else agents may see. An edit takes its tick away.</p>
        <OutsiderTicks :item="item" :ticks="ticks" />
      </template>
    </template>
    <UiProgress v-else-if="!problem" label="Reading its text" />
  </UiDialog>
</template>

<style scoped>
.raw {
  display: grid;
  gap: 12px;
  min-height: 80px;
  overflow-y: scroll;
}
/* The dialog scrolls instead, or the list would squeeze the text that is being accepted. */
.raw:has(~ ul) {
  flex: none;
}
pre {
  white-space: inherit;
}
</style>
