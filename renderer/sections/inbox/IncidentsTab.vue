<script setup lang="ts">
import { Siren } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useSteadyRows } from '../../ui/steady.ts';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import EntryCard from './EntryCard.vue';

const { data, problem } = useLiveView('inbox', () => ({ shelf: 'incidents', limit: 500 }));
const root = useTemplateRef<HTMLElement>('root');
const { shown, listeners } = useSteadyRows(
  () => ({ rows: data.value?.rows ?? [], offset: 0, total: data.value?.rows.length ?? 0 }),
  root,
);
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!data" label="Reading incidents" />
  <div v-else-if="shown.total > 0" ref="root" class="stack cards" v-on="listeners">
    <EntryCard
      v-for="{ row, gone } in shown.rows"
      :key="row.id"
      class="card incident"
      :entry="row"
      :inert="gone"
      :aria-hidden="gone || undefined"
    />
  </div>
  <UiEmpty
    v-else
    :icon="Siren"
    title="No incidents"
    text="A red default branch, a stalled agent or an action that failed shows here, once for each cause."
  />
</template>

<style scoped>
.cards {
  max-width: 860px;
  padding: 14px 14px 20px var(--gutter);
}
.incident {
  padding: 10px 10px 14px 16px;
}
.incident[inert] {
  opacity: 0.35;
}
</style>
