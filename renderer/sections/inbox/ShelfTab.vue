<script setup lang="ts">
import { AlarmClock, Inbox } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { INBOX_KIND_IDS, INBOX_KINDS, type InboxKind } from '#contract/inbox-kinds.ts';
import { usePagedView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import EntryList from './EntryList.vue';

const { shelf } = defineProps<{ shelf: 'waiting' | 'snoozed' }>();
const navigation = useNavigation();
const overview = useOverview();

const asked = ref<InboxKind | 'all'>('all');
const counts = computed(() => overview.summary!.inbox);
/** A kind that has been cleared gives way to the rest. */
const kind = computed(() =>
  asked.value !== 'all' && counts.value.kinds[asked.value] > 0 ? asked.value : undefined,
);
const options = computed(() => [
  { value: 'all' as const, label: 'All', count: counts.value.waiting },
  ...INBOX_KIND_IDS.map((value) => ({
    value,
    label: INBOX_KINDS[value],
    count: counts.value.kinds[value],
  })).filter(({ count }) => count > 0),
]);
const { page, filterKey, problem, reach } = usePagedView('inbox', () => ({ shelf, kind: kind.value }));

/** A list that the owner opened starts at its first entry. One that came by itself waits for them to choose. */
const isAskedFor = ref(true);
watch(
  () => page.value?.total === 0 || (asked.value !== 'all' && !kind.value),
  (hasRunOut) => hasRunOut && (isAskedFor.value = false),
);
watch(asked, () => (isAskedFor.value = true));
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!page" label="Reading the Inbox" />
  <template v-else-if="page.total > 0">
    <div v-if="shelf === 'waiting'" class="row kinds">
      <UiChips
        label="Kind"
        :options="options"
        :model-value="kind ?? 'all'"
        @update:model-value="asked = $event"
      />
    </div>
    <EntryList :key="filterKey" :page="page" :chooses-first="isAskedFor" @reach="reach" />
  </template>
  <UiEmpty
    v-else-if="shelf === 'snoozed'"
    :icon="AlarmClock"
    title="Nothing is snoozed"
    text="Press S on an entry to put it off. It comes back at its time, or sooner if it has news."
  />
  <UiEmpty
    v-else
    :icon="Inbox"
    title="Nothing needs you"
    text="Questions from agents, pull requests to merge, issues to triage and incidents show here."
  >
    <UiButton :action="() => navigation.go('activity')">Go to Activity</UiButton>
  </UiEmpty>
</template>

<style scoped>
.kinds {
  flex: none;
  height: 44px;
  padding: 0 14px 0 var(--gutter);
  overflow-x: auto;
  scrollbar-width: none;
}
</style>
