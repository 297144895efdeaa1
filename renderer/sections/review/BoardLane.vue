<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue';
import type { BoardColumn } from '#contract/review.ts';
import { itemMenu, openItem } from '../../shell/actions.ts';
import LeadButton from '../../shell/LeadButton.vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { menuListeners } from '../../ui/overlays/menu.ts';
import { useSteadyRows } from '../../ui/steady.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { formatCount, shortRef } from '../../ui/words.ts';
import RowMarks from './RowMarks.vue';

const LANES: Record<BoardColumn, { label: string; holds: string }> = {
  unreviewed: { label: 'Not in review', holds: 'Next for a reviewer, a draft, or on hold' },
  reviewing: { label: 'Reviewing', holds: 'With a reviewer, or waiting for checks' },
  'changes-requested': { label: 'Needs changes', holds: 'Waiting for its author' },
  fixing: { label: 'Fixing', holds: 'Back with its agent' },
  'needs-you': { label: 'Needs you', holds: 'The next move is yours' },
  approved: { label: 'Approved', holds: 'In the merge train' },
  merged: { label: 'Merged', holds: 'In the last week' },
  abandoned: { label: 'Closed', holds: 'Unmerged, in the last week' },
};
const PAGE = 20;
const MOST = 500;

const { column, repo } = defineProps<{ column: BoardColumn; repo?: string }>();
const navigation = useNavigation();
const limit = ref(PAGE);
const { data, problem } = useLiveView('reviewQueue', () => ({ column, repo, limit: limit.value }));
const page = computed(() => ({
  rows: data.value?.rows ?? [],
  offset: 0,
  total: data.value?.meta.total ?? 0,
}));
const { shown, listeners } = useSteadyRows(() => page.value, useTemplateRef<HTMLElement>('root'));
</script>

<template>
  <section
    ref="root"
    class="lane"
    :class="{ filled: shown.rows.length > 0 }"
    :aria-label="LANES[column].label"
    v-on="listeners"
  >
    <h2 class="row small">
      {{ LANES[column].label }} <span v-if="data" class="muted numeric">{{ formatCount(page.total) }}</span>
    </h2>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <p v-else-if="shown.rows.length === 0" class="muted small">{{ LANES[column].holds }}</p>
    <ul v-else class="scroll stack">
      <li
        v-for="{ row, gone } in shown.rows"
        :key="row.id"
        class="card"
        :class="{ open: navigation.isShown(row.ref) }"
        :inert="gone"
        v-on="menuListeners(() => itemMenu(row))"
      >
        <button type="button" class="wrap title" @click="openItem(row)">{{ row.title }}</button>
        <p class="muted small wrap">{{ shortRef(row.ref) }} · {{ row.why }}</p>
        <p v-if="row.reviewers.length > 0" class="muted small wrap">
          Reviewer: {{ row.reviewers.join(', ') }}
        </p>
        <div class="row marks"><RowMarks :row="row" /><LeadButton :row="row" /></div>
      </li>
      <li v-if="page.total > page.rows.length">
        <UiButton
          small
          :disabled="limit < MOST ? null : 'The queue lists all that are open.'"
          :action="() => (limit = Math.min(MOST, limit * 2))"
          >Show more</UiButton
        >
      </li>
    </ul>
  </section>
</template>

<style scoped>
.lane {
  display: flex;
  flex: 1 0 118px;
  flex-direction: column;
  gap: 6px;
  min-width: 0;
  padding: 8px;
  border-radius: var(--radius-large);
  background: var(--frame);
}
.filled {
  flex: 3 0 168px;
}
h2 {
  gap: 6px;
  white-space: nowrap;
}
ul {
  gap: 6px;
}
.card {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 3px;
  padding: 6px 10px 8px;
  border-radius: var(--radius);
  background: var(--raised);
}
.open {
  border-color: var(--track);
}
.card[inert] {
  opacity: 0.35;
}
.title {
  min-height: 24px;
  font-weight: 480;
}
.title:hover {
  text-decoration: underline;
}
.marks {
  flex-wrap: wrap;
  gap: 4px;
}
</style>
