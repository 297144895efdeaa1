<script setup lang="ts">
import { CircleCheck, CircleX } from '@lucide/vue';
import { chunk, pick } from 'es-toolkit';
import { computed, reactive } from 'vue';
import type { BulkResult } from '#contract/review.ts';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiPill from '../../ui/UiPill.vue';
import { counted, shortRef, shortSha } from '../../ui/words.ts';
import { MOST_AT_ONCE, type Chosen } from './bulk.ts';

const WORDS = {
  approve: {
    confirm: 'Approve',
    did: 'Approved',
    about:
      'Skep merges each of these commits through the merge train. One that has a new commit or target by now is refused.',
  },
  reject: {
    confirm: 'Keep back',
    did: 'Kept back',
    about: 'Skep will not merge these commits by itself. The pull requests stay open.',
  },
};

const { verb, picks, done } = defineProps<{
  verb: 'approve' | 'reject';
  picks: Chosen[];
  /** Hears of each that has its result. */
  done?: (item: string) => void;
}>();
const words = WORDS[verb];
/** Why each was refused, or null. */
const results = reactive(new Map<string, string | null>());
const left = computed(() => picks.filter(({ item }) => !results.has(item)));
const outcome = computed(() => {
  const refused = [...results.values()].filter(Boolean).length;
  return `${results.size - refused} ${words.did.toLowerCase()}, ${refused} refused.`;
});

function decide(part: Chosen[]): Promise<BulkResult[]> {
  return verb === 'approve'
    ? call('pulls.approve', { pulls: part.map((one) => pick(one, ['item', 'headSha', 'baseRef'])) })
    : call('pulls.reject', { pulls: part.map((one) => pick(one, ['item', 'headSha'])) });
}

async function send(): Promise<'stay'> {
  for (const part of chunk(left.value, MOST_AT_ONCE)) {
    for (const { item, refusal } of await decide(part)) {
      results.set(item, refusal);
      done?.(item);
    }
  }
  return 'stay';
}
</script>

<template>
  <UiDialog
    :title="`${words.confirm} ${counted(picks.length, 'pull request')}`"
    :description="words.about"
    :confirm="left.length > 0 ? `${words.confirm} ${left.length}` : undefined"
    :submit="send"
    wide
  >
    <slot />
    <ul v-if="picks.length > 0" class="stack pulls" aria-label="Pull requests" tabindex="0">
      <li v-for="{ item, headSha, baseRef, title, author } in picks" :key="item" class="row">
        <div class="grow">
          <p class="wrap">{{ title }}</p>
          <p class="muted small">
            {{ shortRef(item) }} · {{ author }} · <code>{{ shortSha(headSha) }}</code> into {{ baseRef }}
          </p>
          <p v-if="results.get(item)" class="toned tone-bad small wrap">{{ results.get(item) }}</p>
        </div>
        <UiPill v-if="results.get(item)" :look="{ label: 'Refused', icon: CircleX, tone: 'bad' }" />
        <UiPill v-else-if="results.has(item)" :look="{ label: words.did, icon: CircleCheck, tone: 'good' }" />
      </li>
    </ul>
    <template #aside
      ><span role="status">{{ results.size > 0 ? outcome : '' }}</span></template
    >
  </UiDialog>
</template>

<style scoped>
.pulls {
  outline-offset: 3px;
  margin-block: 2px;
}
</style>
