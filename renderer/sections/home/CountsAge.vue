<script setup lang="ts">
import { computed } from 'vue';
import type { RepoRow } from '#contract/repos.ts';
import { useItemFilter } from '../../shell/item-filter.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { usePresence } from '../../ui/presence.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTime from '../../ui/UiTime.vue';

const STALE_MS = 15 * 60_000;

const { repos } = defineProps<{ repos: RepoRow[] }>();
const presence = usePresence();

const unread = computed(() => repos.filter(({ syncedAt }) => syncedAt === null));
const stale = computed(() =>
  repos.filter(
    ({ syncedAt, problem, limited, forge }) =>
      syncedAt && ((problem && !limited) || (forge !== 'local' && presence.now - syncedAt > STALE_MS)),
  ),
);

function named(some: RepoRow[]): string {
  return some.length > 2 ? `${some.length} repositories` : some.map(({ name }) => name).join(' and ');
}

function showCards(): void {
  useItemFilter().showCards();
  useNavigation().go('projects');
}
</script>

<template>
  <UiNotice v-if="unread.length + stale.length > 0" tone="neutral" class="small">
    <template v-if="unread.length > 0">Not read yet, so not counted: {{ named(unread) }}. </template>
    <template v-if="stale.length > 0"
      >The counts of {{ named(stale) }} were last read
      <UiTime :at="Math.min(...stale.map(({ syncedAt }) => syncedAt!))" ago />.</template
    >
    <template #actions><UiButton small :action="showCards">Show repositories</UiButton></template>
  </UiNotice>
</template>
