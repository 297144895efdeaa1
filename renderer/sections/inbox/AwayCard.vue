<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import type { AwayReport } from '#contract/inbox.ts';
import { call } from '../../bridge.ts';
import { useAway } from '../../shell/away.ts';
import { formatSpend } from '../../shell/governor-words.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { counted, formatCount, formatMoment, shortRef } from '../../ui/words.ts';

const away = useAway();
const navigation = useNavigation();
const overview = useOverview();
const { problem, perform } = useTask();
const report = shallowRef<AwayReport | null>(null);

// What is no longer stuck leaves the report too.
watch(
  () => [away.since, overview.counts.needYou, overview.summary?.merged].join(),
  () => perform(async () => (report.value = await call('inbox.away', { since: away.since }))),
  { immediate: true },
);
const hasNews = computed(() => {
  if (!report.value) return false;
  const { merged, runs, spent, stuck } = report.value;
  return merged.total + runs.done + runs.failed + spent.used.tokens + stuck.total > 0;
});
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <section v-else-if="report && hasNews" class="card away" aria-label="While you were away">
    <div class="row head">
      <h2>While you were away</h2>
      <span class="grow truncate muted small">since {{ formatMoment(away.since) }}</span>
      <UiButton kind="quiet" small :icon="X" label="Dismiss" :action="() => (away.since = 0)" />
    </div>
    <div class="part">
      <h3>{{ formatCount(report.merged.total) }} merged</h3>
      <button
        v-for="{ ref, title } in report.merged.latest"
        :key="ref"
        type="button"
        class="truncate text-link small"
        @click="navigation.showItem(ref, 'diff')"
      >
        {{ shortRef(ref) }} {{ title }}
      </button>
    </div>
    <div class="part">
      <h3>{{ formatSpend(report.spent) }} spent</h3>
      <span class="muted small"
        >{{ counted(report.runs.done, 'run') }} done, {{ formatCount(report.runs.failed) }} failed</span
      >
    </div>
    <div class="part">
      <h3>{{ formatCount(report.stuck.total) }} stuck</h3>
      <button
        v-for="{ id, title, destination } in report.stuck.latest"
        :key="id"
        type="button"
        class="truncate text-link small"
        @click="navigation.follow(destination)"
      >
        {{ title }}
      </button>
    </div>
  </section>
</template>

<style scoped>
.away {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) minmax(0, 3fr);
  gap: 2px 20px;
  padding: 6px 8px 12px 16px;
}
.head {
  grid-column: 1 / -1;
}
.part {
  display: grid;
  align-content: start;
}
h3 {
  font-size: inherit;
  font-weight: 500;
}
.text-link {
  min-height: 24px;
  text-align: start;
}
</style>
