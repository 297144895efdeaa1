<script setup lang="ts">
import { ArrowDown } from '@lucide/vue';
import { computed, onMounted, onUnmounted, ref, useTemplateRef } from 'vue';
import type { RunDetail } from '#contract/runs.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import { useLiveView } from '../../live-view.ts';
import AskCard from './AskCard.vue';
import ChatComposer from './ChatComposer.vue';
import ChatMessage from './ChatMessage.vue';
import ChatRequest from './ChatRequest.vue';
import MessageQueue from './MessageQueue.vue';
import RunFindings from './RunFindings.vue';
import ToolCalls from './ToolCalls.vue';
import { turnsOf } from './turns.ts';

const PAGE = 400;
const MOST = 2000;
const NEAR_END_PX = 24;

const { run } = defineProps<{ run: RunDetail }>();
const limit = ref(PAGE);
const { data, problem } = useLiveView('conversation', () => ({ run: run.id, limit: limit.value }));

const messages = computed(() => data.value?.rows ?? []);
const turns = computed(() => turnsOf(messages.value.filter(({ state }) => state !== 'queued')));
const queue = computed(() => messages.value.filter(({ state }) => state === 'queued'));
const openAsk = computed(() => messages.value.find(({ state }) => state === 'open'));
const hasEarlier = computed(() => (data.value?.meta.total ?? 0) > messages.value.length);

// The chat follows its end, until the owner scrolls up to read.
const scroller = useTemplateRef<HTMLElement>('scroller');
const following = ref(true);
let lastTop = 0;

function toEnd(): void {
  following.value = true;
  scroller.value?.scrollTo(0, scroller.value.scrollHeight);
}

function onScroll(): void {
  const { scrollTop, scrollHeight, clientHeight } = scroller.value!;
  if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following.value = true;
  else if (scrollTop < lastTop) following.value = false;
  lastTop = scrollTop;
}

const growth = new ResizeObserver(() => (following.value ? toEnd() : onScroll()));
onMounted(() => [scroller.value!, scroller.value!.firstElementChild!].forEach((box) => growth.observe(box)));
onUnmounted(() => growth.disconnect());
</script>

<template>
  <div
    ref="scroller"
    class="scroll inset-focus"
    role="log"
    aria-label="Conversation"
    tabindex="0"
    @scroll.passive="onScroll"
  >
    <div class="stack padded column">
      <ChatRequest :run="run" />
      <UiButton
        v-if="hasEarlier"
        class="earlier"
        small
        :disabled="limit < MOST ? null : 'The chat shows the last 2,000 entries. The Log tab has the rest.'"
        :action="() => (limit += PAGE)"
        >Show earlier messages</UiButton
      >
      <template v-for="turn in turns" :key="turn.id">
        <ToolCalls v-if="'tools' in turn" :calls="turn.tools" @unfold="following = false" />
        <AskCard v-else-if="turn.message.ask" :message="turn.message" :takes-keys="turn.id === openAsk?.id" />
        <ChatMessage v-else :message="turn.message" :agent="run.backend" />
      </template>
      <RunFindings v-if="run.findings.length > 0" :findings="run.findings" :open="run.endedAt !== null" />
      <UiNotice v-if="problem">{{ problem }}</UiNotice>
    </div>
  </div>
  <div class="foot">
    <UiButton v-if="!following" class="latest" small :icon="ArrowDown" :action="toEnd">Latest</UiButton>
    <div class="column">
      <MessageQueue :queue="queue" :run="run.id" />
      <ChatComposer :run="run" @sent="toEnd" />
    </div>
  </div>
</template>

<style scoped>
.column {
  max-width: 860px;
  margin-inline: auto;
}
.earlier {
  align-self: center;
}
.foot {
  position: relative;
  flex: none;
  border-top: 1px solid var(--line);
}
.foot .column {
  padding: 10px 18px 12px;
}
.foot .latest {
  position: absolute;
  bottom: calc(100% + 10px);
  left: 50%;
  border-radius: 12px;
  box-shadow: var(--shadow);
  translate: -50%;
}
</style>
