<script setup lang="ts">
import { MessageCircleQuestion, ShieldQuestion } from '@lucide/vue';
import { computed, onMounted, onUnmounted, useTemplateRef, watch } from 'vue';
import type { Message } from '#contract/conversation.ts';
import { call } from '../../../bridge.ts';
import { revealCharacters } from '../../../ui/reveal.ts';
import { useTask } from '../../../ui/task.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiMarkdown from '../../../ui/UiMarkdown.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import UiRevealed from '../../../ui/UiRevealed.vue';
import { useNavigation } from '../../navigation.ts';
import { draftOf } from '../drafts.ts';

const { message, takesKeys } = defineProps<{ message: Message; takesKeys: boolean }>();
const root = useTemplateRef<HTMLElement>('root');
const navigation = useNavigation();
const own = draftOf(`answer.${message.id}`);
const { pending, problem, perform } = useTask();

const isOpen = computed(() => message.state === 'open');
const isPermission = computed(() => message.ask!.kind === 'permission');

async function answer(text: string): Promise<void> {
  if (pending.value || !text.trim()) return;
  // The control that was used is about to go, and would take the focus with it.
  if (root.value!.contains(document.activeElement)) root.value!.focus({ preventScroll: true });
  await perform(async () => {
    await call('messages.answer', { message: message.id, answer: text });
    own.value = '';
  });
}

/** A digit answers from anywhere in the panel but a text field. A held key must not answer the next question too. */
function onKey({ key, target, repeat, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
  const option = /^[1-9]$/.test(key) && message.ask!.options[Number(key) - 1];
  if (!takesKeys || !option || repeat || ctrlKey || metaKey || altKey || !(target instanceof Element)) return;
  if (target.closest('[data-panel]') && !target.closest('input, textarea')) void answer(option);
}

/** With no options to pick by digit, the keyboard that has just come to the panel is wanted in the field. */
function offerField(): void {
  if (takesKeys && message.ask!.options.length === 0 && document.activeElement?.matches('[data-panel]'))
    root.value?.querySelector('input')?.focus();
}

onMounted(offerField);
watch(() => navigation.panelSummoned, offerField, { flush: 'post' });
document.addEventListener('keydown', onKey);
onUnmounted(() => document.removeEventListener('keydown', onKey));
</script>

<template>
  <article
    ref="root"
    class="card stack"
    :class="{ open: isOpen }"
    :aria-label="isPermission ? 'Permission request' : 'Question'"
    tabindex="-1"
  >
    <p class="row small kind" :class="isOpen ? 'toned tone-attention' : 'muted'">
      <component :is="isPermission ? ShieldQuestion : MessageCircleQuestion" />
      {{ isPermission ? 'The agent asks for permission' : 'The agent asks' }}
    </p>
    <!-- What is being allowed shows exactly, with nothing that Markdown could hide. -->
    <pre v-if="isPermission" class="verbatim"><UiRevealed :pieces="revealCharacters(message.text)" /></pre>
    <UiMarkdown v-else :text="message.text" />
    <template v-if="isOpen">
      <div v-if="message.ask!.options.length > 0" class="row options">
        <button
          v-for="(option, index) in message.ask!.options"
          :key="index"
          type="button"
          class="row wrap option"
          :aria-keyshortcuts="takesKeys && index < 9 ? String(index + 1) : undefined"
          @click="answer(option)"
        >
          <kbd v-if="takesKeys && index < 9" aria-hidden="true">{{ index + 1 }}</kbd>{{ option }}
        </button>
      </div>
      <form v-if="!isPermission" class="row" @submit.prevent="answer(own)">
        <input
          v-model="own"
          class="text-box grow"
          aria-label="Your answer"
          placeholder="Answer in your own words"
        />
        <UiButton submit :disabled="own.trim() ? null : 'Write the answer first.'" :pending="pending"
          >Send answer</UiButton
        >
      </form>
      <UiNotice v-if="problem">{{ problem }}</UiNotice>
    </template>
    <p v-else-if="message.answer !== null" class="wrap">
      <span class="muted">You answered:</span> {{ message.answer }}
    </p>
    <p v-else class="muted">This no longer needs an answer here.</p>
  </article>
</template>

<style scoped>
article {
  gap: 8px;
  padding: 10px 12px 12px;
  outline: none;
}
.open {
  border-color: var(--amber-fill);
}
.kind {
  gap: 5px;
  font-weight: 540;
}
.options {
  flex-wrap: wrap;
  gap: 6px;
}
.option {
  min-height: 28px;
  padding: 3px 11px 3px 9px;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);
  background: var(--raised);
  font-weight: 500;
}
.option:hover {
  background: var(--chosen);
}
</style>
