<script setup lang="ts">
import { EyeOff } from '@lucide/vue';
import type { ItemDetail } from '#contract/items.ts';
import { call, desktop } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiTime from '../../ui/UiTime.vue';
import { localRef } from '../../ui/words.ts';
import { useNavigation } from '../navigation.ts';
import { useOverview } from '../overview.ts';
import CommentBox from './CommentBox.vue';
import ItemFacts from './ItemFacts.vue';

const { item } = defineProps<{ item: ItemDetail }>();
const { pending, problem, perform } = useTask();

// Comments are read from the forge on demand. They arrive here through the live view.
function refresh(): Promise<void> {
  return perform(() => call('items.get', { item: item.ref }));
}
void refresh();

/** An item of a repository that Skep does not watch is read on the forge. */
async function follow(reference: string): Promise<void> {
  const ref = reference.startsWith('#') ? item.repo + reference : reference;
  const watched = useOverview().repos.some(({ name }) => localRef(ref, name) !== ref);
  if (watched || !item.url) return useNavigation().showItem(ref, 'text');
  await desktop('openLink', { url: new URL(`../../../${ref.replace('#', '/issues/')}`, item.url).href });
}
</script>

<template>
  <div class="scroll stack padded text">
    <ItemFacts :item="item" />
    <UiMarkdown v-if="item.body.trim()" :text="item.body" :follow="follow" />
    <p v-else class="muted">It has no description.</p>
    <article
      v-for="comment in item.comments"
      :key="comment.id"
      class="card comment"
      :class="{ untrusted: !comment.trusted }"
      :aria-label="`Comment by ${comment.author}`"
    >
      <div class="row byline muted small">
        <strong>{{ comment.author }}</strong>
        <UiTime :at="comment.createdAt" ago />
        <span v-if="!comment.trusted" class="row withheld"><EyeOff />Not shown to agents</span>
      </div>
      <UiMarkdown :text="comment.body" :follow="follow" />
    </article>
    <UiProgress v-if="pending" label="Reading comments" />
    <UiNotice v-if="problem">
      Comments may be missing. {{ problem }}
      <template #actions><UiButton small :action="refresh">Try again</UiButton></template>
    </UiNotice>
  </div>
  <CommentBox :item="item" />
</template>

<style scoped>
.byline {
  flex-wrap: wrap;
}
strong {
  color: var(--text);
}
.text > * {
  flex: none;
}
.comment {
  display: grid;
  gap: 6px;
  padding: 10px 12px;
}
.untrusted {
  border-color: var(--line-strong);
  border-style: dashed;
  background: none;
}
.withheld {
  gap: 5px;
  margin-left: auto;
}
.withheld svg {
  width: 13px;
  height: 13px;
}
</style>
