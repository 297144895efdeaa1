<script setup lang="ts">
import { pick } from 'es-toolkit';
import type { BulkResult } from '#contract/review.ts';
import { call } from '../../bridge.ts';
import UiBulkDialog from '../../ui/UiBulkDialog.vue';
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

const { verb } = defineProps<{
  verb: 'approve' | 'reject';
  picks: Chosen[];
  /** Hears of each that has its result. */
  done?: (item: string) => void;
}>();
const words = WORDS[verb];

function decide(part: Chosen[]): Promise<BulkResult[]> {
  return verb === 'approve'
    ? call('pulls.approve', { pulls: part.map((one) => pick(one, ['item', 'headSha', 'baseRef'])) })
    : call('pulls.reject', { pulls: part.map((one) => pick(one, ['item', 'headSha'])) });
}
</script>

<template>
  <UiBulkDialog
    :title="`${words.confirm} ${counted(picks.length, 'pull request')}`"
    :description="words.about"
    label="Pull requests"
    :verb="words.confirm"
    :did="words.did"
    :entries="picks"
    :perform="decide"
    :at-once="MOST_AT_ONCE"
    :done="done"
  >
    <slot />
    <template #detail="{ entry: { item, author, headSha, baseRef } }">
      {{ shortRef(item) }} · {{ author }} · <code>{{ shortSha(headSha) }}</code> into {{ baseRef }}
    </template>
  </UiBulkDialog>
</template>
