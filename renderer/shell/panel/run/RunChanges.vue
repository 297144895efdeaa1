<script setup lang="ts">
import { FileDiff, RefreshCw, X } from '@lucide/vue';
import { attempt } from 'es-toolkit';
import { computed, nextTick, onUnmounted, ref, useTemplateRef, watch } from 'vue';
import type { RunDetail } from '#contract/runs.ts';
import { call } from '../../../bridge.ts';
import type { CodeLine } from '../../../ui/diff/lines.ts';
import UiDiff from '../../../ui/diff/UiDiff.vue';
import UiButton from '../../../ui/UiButton.vue';
import UiEmpty from '../../../ui/UiEmpty.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import UiProgress from '../../../ui/UiProgress.vue';
import { counted } from '../../../ui/words.ts';
import { draftOf } from '../drafts.ts';
import { followLines, isAt, placeOf, type LineComment } from './line-comments.ts';
import type { LiveDiff } from './live-diff.ts';

const { run, live } = defineProps<{ run: RunDetail; live: LiveDiff }>();
const emit = defineEmits<{ sent: [] }>();
const { diff, problem, loaded, held, load } = live;
const root = useTemplateRef<HTMLElement>('root');

const draft = draftOf(`lines.${run.id}`);
const comments = ref(attempt(() => JSON.parse(draft.value) as LineComment[])[1] ?? []);
const written = computed(() => comments.value.filter(({ comment }) => comment.trim()));
watch(written, (list) => (draft.value = list.length > 0 ? JSON.stringify(list) : ''), { flush: 'sync' });
watch(diff, (next) => next && (comments.value = followLines(written.value, next)), { immediate: true });
onUnmounted(() => (held.value = false));

function commentsOn(line: CodeLine): LineComment[] {
  const place = placeOf(line);
  return comments.value.filter((comment) => isAt(comment, place));
}

function labelOf({ path, line, side }: Omit<LineComment, 'comment'>): string {
  return `${path}:${line}${side === 'old' ? ' (removed)' : ''}`;
}

async function begin(line: CodeLine): Promise<void> {
  const place = placeOf(line);
  if (commentsOn(line).length === 0) comments.value = [...written.value, { ...place, comment: '' }];
  await nextTick();
  const boxes = [...root.value!.querySelectorAll('textarea')];
  boxes.find((box) => box.dataset.place === labelOf(place))?.focus();
}

function remove(...gone: LineComment[]): void {
  comments.value = comments.value.filter((comment) => !gone.includes(comment));
  held.value = false;
}

function leave(event: KeyboardEvent, comment: LineComment): void {
  (event.target as HTMLElement).closest('[data-index]')?.querySelector('button')?.focus();
  if (!comment.comment.trim()) remove(comment);
}

async function send(): Promise<void> {
  const sent = written.value;
  await call('runs.send', { run: run.id, lines: sent.map((comment) => ({ ...comment })) });
  remove(...sent);
  emit('sent');
}
</script>

<template>
  <div ref="root" class="changes">
    <div v-if="problem" class="padded">
      <UiNotice>
        {{ problem }}
        <template #actions><UiButton small :action="load">Try again</UiButton></template>
      </UiNotice>
    </div>
    <UiDiff
      v-if="diff?.files.length"
      :diff="diff"
      :unfinished="diff.headSha !== run.headSha"
      commentable
      @comment="begin"
    >
      <template #tools>
        <UiButton
          v-if="run.workspace"
          kind="quiet"
          small
          :icon="RefreshCw"
          label="Read the changes again"
          :action="load"
        />
      </template>
      <template #under="{ line }">
        <div v-for="(comment, index) in commentsOn(line)" :key="index" class="row comment">
          <textarea
            v-model="comment.comment"
            class="text-box growing grow"
            :data-place="labelOf(comment)"
            :aria-label="`Comment on ${labelOf(comment)}`"
            placeholder="What should the agent do here?"
            @focus="held = true"
            @blur="held = false"
            @keydown.esc.prevent="leave($event, comment)"
          />
          <UiButton kind="quiet" :icon="X" label="Remove comment" :action="() => remove(comment)" />
        </div>
      </template>
    </UiDiff>
    <UiProgress v-else-if="!loaded" label="Reading the changes" />
    <UiEmpty
      v-else-if="!problem"
      :icon="FileDiff"
      title="No changes"
      text="What the agent changes shows here as it works, committed or not."
    />
    <div v-if="written.length > 0" class="row tray">
      <details class="grow">
        <summary>{{ counted(written.length, 'comment') }}, not sent yet</summary>
        <ul aria-label="Comments">
          <li v-for="(comment, index) in written" :key="index" class="row small">
            <span class="grow wrap"
              ><code class="muted">{{ labelOf(comment) }}</code> {{ comment.comment }}</span
            >
            <UiButton kind="quiet" small :icon="X" label="Remove comment" :action="() => remove(comment)" />
          </li>
        </ul>
      </details>
      <UiButton kind="primary" :action="send">Send to the agent</UiButton>
    </div>
  </div>
</template>

<style scoped>
.changes {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.comment {
  align-items: start;
  gap: 4px;
  padding: 8px 10px 8px 18px;
  border-block: 1px solid var(--line);
  background: var(--frame);
}
.tray {
  flex: none;
  align-items: start;
  margin-top: auto;
  padding: 10px 18px;
  border-top: 1px solid var(--line);
}
summary {
  line-height: 28px;
}
ul {
  max-height: 25vh;
  overflow-y: auto;
}
</style>
