<script setup lang="ts">
import { shallowRef, watch } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { asChosen, MOST_AT_ONCE, type Chosen } from './bulk.ts';
import BulkDialog from './BulkDialog.vue';

const { repo } = defineProps<{ repo?: string }>();
const { data, problem } = useLiveView('reviewQueue', () => ({ repo, bumps: true, limit: MOST_AT_ONCE }));

/** Taken once, so that nothing joins the list while it is being read. */
const picks = shallowRef<Chosen[] | null>(null);
watch(data, (first) => (picks.value = first!.rows.map(asChosen)), { once: true });
</script>

<template>
  <BulkDialog verb="approve" :picks="picks ?? []">
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <UiProgress v-else-if="!picks" label="Finding the version bumps" />
    <p v-else-if="picks.length === 0" class="muted">No version bump waits for your approval.</p>
  </BulkDialog>
</template>
