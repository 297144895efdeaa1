<script setup lang="ts" generic="Entry extends { item: string; title: string }">
import { CircleCheck, CircleMinus, CircleX } from '@lucide/vue';
import { chunk } from 'es-toolkit';
import { computed, onUnmounted, reactive } from 'vue';
import type { BulkResult } from '#contract/review.ts';
import UiDialog from './UiDialog.vue';
import UiPill from './UiPill.vue';

/** One action on several things: it lists them, asks once, and shows a result on each. */
const { entries, did, perform, atOnce, obstacle, done } = defineProps<{
  title: string;
  description: string;
  /** Names the list. */
  label: string;
  verb: string;
  did: string;
  kind?: 'primary' | 'danger';
  entries: Entry[];
  /** Why this one is left out. */
  obstacle?: (entry: Entry) => string | null;
  perform: (part: Entry[]) => Promise<BulkResult[]>;
  atOnce: number;
  /** Hears of each that has its result. */
  done?: (item: string) => void;
}>();
defineSlots<{ default?(): unknown; detail(props: { entry: Entry }): unknown }>();

/** Why each was refused, or null. */
const results = reactive(new Map<string, string | null>());
const left = computed(() => entries.filter((entry) => !results.has(entry.item) && !obstacle?.(entry)));
const outcome = computed(() => {
  const refused = [...results.values()].filter(Boolean).length;
  return `${results.size - refused} ${did.toLowerCase()}, ${refused} refused.`;
});
let isCancelled = false;
onUnmounted(() => (isCancelled = true));

async function send(): Promise<'stay'> {
  for (const part of chunk(left.value, atOnce)) {
    if (isCancelled) break;
    for (const { item, refusal } of await perform(part)) {
      results.set(item, refusal);
      done?.(item);
    }
  }
  return 'stay';
}
</script>

<template>
  <UiDialog
    :title="title"
    :description="description"
    :kind="kind"
    :confirm="left.length > 0 ? `${verb} ${left.length}` : undefined"
    :submit="send"
    wide
  >
    <slot />
    <ul v-if="entries.length > 0" class="stack entries" :aria-label="label" tabindex="0">
      <li v-for="entry in entries" :key="entry.item" class="row">
        <div class="grow">
          <p class="wrap">{{ entry.title }}</p>
          <p class="muted small"><slot name="detail" :entry="entry" /></p>
          <p v-if="obstacle?.(entry)" class="muted small wrap">{{ obstacle(entry) }}</p>
          <p v-if="results.get(entry.item)" class="toned tone-bad small wrap">
            {{ results.get(entry.item) }}
          </p>
        </div>
        <UiPill v-if="obstacle?.(entry)" :look="{ label: 'Left out', icon: CircleMinus, tone: 'neutral' }" />
        <UiPill
          v-else-if="results.get(entry.item)"
          :look="{ label: 'Refused', icon: CircleX, tone: 'bad' }"
        />
        <UiPill v-else-if="results.has(entry.item)" :look="{ label: did, icon: CircleCheck, tone: 'good' }" />
      </li>
    </ul>
    <template #aside
      ><span role="status">{{ results.size > 0 ? outcome : '' }}</span></template
    >
  </UiDialog>
</template>

<style scoped>
.entries {
  outline-offset: 3px;
  margin-block: 2px;
}
</style>
