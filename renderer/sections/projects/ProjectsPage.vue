<script setup lang="ts">
import { BookMarked, CirclePlus, Plus } from '@lucide/vue';
import { computed, watch } from 'vue';
import { useItemFilter } from '../../shell/item-filter.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { addRepository, newIssue } from '../../shell/questions.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import FilterBar from './FilterBar.vue';
import ItemList from './ItemList.vue';
import RepoCards from './RepoCards.vue';

const overview = useOverview();
const itemFilter = useItemFilter();
const navigation = useNavigation();

watch(
  () => navigation.query.repo,
  (repo) => repo && itemFilter.show({ repo: [repo] }),
  { immediate: true },
);

const modes = computed(() => [
  { value: 'cards', label: 'Repositories', count: overview.repos.length },
  { value: 'list', label: 'List' },
]);
const filteredRepo = computed(() =>
  overview.repos.find(({ name }) => itemFilter.filter.repo?.includes(name)),
);

function switchTo(mode: string): void {
  if (mode === 'cards') itemFilter.showCards();
  else itemFilter.listsAll = true;
}
</script>

<template>
  <SectionPage>
    <template v-if="overview.repos.length > 0" #actions>
      <UiChips
        label="Show"
        :options="modes"
        :model-value="itemFilter.listing ? 'list' : 'cards'"
        @update:model-value="switchTo"
      />
      <UiButton
        v-if="itemFilter.listing"
        class="roomy"
        :icon="CirclePlus"
        :action="() => newIssue(filteredRepo?.name)"
        >New issue</UiButton
      >
      <UiButton v-else class="roomy" :icon="Plus" :action="addRepository">Add repository</UiButton>
    </template>
    <template v-if="overview.repos.length > 0">
      <FilterBar />
      <ItemList v-if="itemFilter.listing" />
      <RepoCards v-else />
    </template>
    <UiEmpty
      v-else
      :icon="BookMarked"
      title="No repositories yet"
      text="Add one from GitHub, Gitea or Forgejo, or a git folder on this computer."
    >
      <UiButton kind="primary" :action="addRepository">Add repository</UiButton>
    </UiEmpty>
  </SectionPage>
</template>

<style scoped>
.button.roomy {
  min-width: 130px;
}
@container page (width < 480px) {
  .button.roomy {
    display: none;
  }
}
</style>
