<script setup lang="ts">
import { Download, History, ScrollText } from '@lucide/vue';
import { computed } from 'vue';
import { desktop } from '../../bridge.ts';
import { useLiveView } from '../../shell/live-view.ts';
import SectionPage from '../../shell/SectionPage.vue';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { counted } from '../../ui/words.ts';
import { currentFilter, narrows, showSearch } from './audit-filter.ts';
import AuditSearchBar from './AuditSearchBar.vue';
import AuditTable from './AuditTable.vue';
import { useEntries } from './use-entries.ts';

const overlays = useOverlays();
const { answer, problem, reach } = useEntries();
const { data: retention } = useLiveView('auditRetention', () => ({}));

const isSearching = computed(() => !problem.value && (answer.value?.matches.searched ?? 0) < 1);
const status = computed(() => {
  if (!answer.value) return '';
  const { total, searched } = answer.value.matches;
  if (!narrows()) return counted(total, 'event');
  const matches = counted(total, 'match', 'matches');
  if (problem.value) return total > 0 ? `${matches} before it stopped` : '';
  return searched < 1 ? `${matches} so far, ${Math.floor(searched * 100)}% searched` : matches;
});
const exportObstacle = computed(() => {
  if (problem.value) return 'Mend the search first.';
  return answer.value?.matches.total ? null : 'There is nothing to export.';
});

async function exportEntries(): Promise<void> {
  const saved = await desktop('saveAudit', currentFilter());
  if (saved !== null) overlays.toast(`Saved ${counted(saved, 'entry', 'entries')}.`);
}

function changeRetention(): Promise<void> {
  return overlays.showDialog(import('./RetentionDialog.vue'), { days: retention.value!.meta.days });
}
</script>

<template>
  <SectionPage :status="status">
    <template #actions>
      <UiButton v-if="retention" kind="quiet" :icon="History" :action="changeRetention"
        >Kept {{ counted(retention.meta.days, 'day') }}</UiButton
      >
      <UiButton
        :icon="Download"
        :disabled="exportObstacle"
        tip="Save every match as JSON lines"
        :action="exportEntries"
        >Export</UiButton
      >
    </template>
    <template #filters><AuditSearchBar /></template>
    <span class="unseen" role="status">{{ isSearching || !narrows() ? '' : status }}</span>
    <UiNotice v-if="problem" class="problem">{{ problem }}</UiNotice>
    <!-- The benchmark reads from these which search is on screen, and whether it has ended. -->
    <div class="results" :data-query="answer?.query" :aria-busy="isSearching">
      <AuditTable v-if="answer && answer.page.total > 0" :answer="answer" @reach="reach" />
      <UiProgress v-else-if="isSearching" label="Searching the audit log" />
      <UiEmpty
        v-else-if="!problem && narrows()"
        :icon="ScrollText"
        title="No event matches"
        text="Try other words or fewer filters."
      >
        <UiButton :action="() => showSearch({})">Show all</UiButton>
      </UiEmpty>
      <UiEmpty
        v-else-if="!problem"
        :icon="ScrollText"
        title="Nothing has happened yet"
        text="Each change by you, Skep or an agent will be listed here: settings, runs, pushes and merges."
      />
    </div>
  </SectionPage>
</template>

<style scoped>
.results {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.problem {
  margin: 4px 14px 8px var(--gutter);
}
</style>
