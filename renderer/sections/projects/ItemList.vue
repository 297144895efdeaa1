<script setup lang="ts">
import { BookMarked, SearchX } from '@lucide/vue';
import { computed, ref, shallowRef, useTemplateRef, watch } from 'vue';
import type { ListLine } from '#contract/projects.ts';
import { itemMenu, openItem } from '../../shell/actions.ts';
import { filterKey, useItemFilter } from '../../shell/item-filter.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { newIssue } from '../../shell/questions.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTable from '../../ui/UiTable.vue';
import { counted } from '../../ui/words.ts';
import FilterSummary from './FilterSummary.vue';
import ItemCells from './ItemCells.vue';
import { repoMenu } from './repo-menu.ts';

/** A short one, because each key in the filter reads a fresh window of rows. */
const STRIDE = 20;

const itemFilter = useItemFilter();
const navigation = useNavigation();
const overview = useOverview();
const table = useTemplateRef<{ rewind: () => void }>('table');
const offset = ref(0);
const folds = shallowRef<Record<string, boolean>>({});

watch(
  () => itemFilter.key,
  () => {
    offset.value = 0;
    folds.value = {};
  },
  { flush: 'sync' },
);
const { data, problem } = useLiveView('filtered', () => ({
  filter: itemFilter.filter,
  folds: folds.value,
  offset: offset.value,
  limit: 4 * STRIDE,
}));

const page = computed(
  () =>
    data.value && {
      rows: data.value.rows,
      offset: data.value.params.offset ?? 0,
      total: data.value.meta.lines,
    },
);
const answered = computed(() => filterKey(data.value?.params.filter ?? {}));
watch(answered, () => table.value?.rewind());
const repos = computed(() => new Map(overview.repos.map((repo) => [repo.name, repo])));

function menuOf(line: ListLine): Menu {
  if ('item' in line) return itemMenu(line.item);
  const repo = repos.value.get(line.repo);
  return repo ? repoMenu(repo) : { label: line.repo, commands: [] };
}
</script>

<template>
  <FilterSummary :totals="data?.meta" />
  <UiNotice v-if="problem" class="problem">{{ problem }}</UiNotice>
  <UiTable
    v-else-if="page?.total"
    ref="table"
    class="items"
    label="Items"
    :page="page"
    :arrangement="answered + JSON.stringify(data!.params.folds)"
    :is-open="(line) => 'item' in line && navigation.isShown(line.item.ref)"
    :menu="menuOf"
    @open="(line) => 'item' in line && openItem(line.item)"
    @reach="offset = Math.max(0, Math.floor($event / STRIDE) - 1) * STRIDE"
  >
    <template #head>
      <div role="columnheader">Item</div>
      <div role="columnheader" class="stage">Stage</div>
      <div role="columnheader" class="since">Since</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <ItemCells
        v-if="'item' in row"
        :line="row"
        :tabindex="tabindex"
        @fold="folds = { ...folds, [row.item.id]: $event }"
      />
      <div v-else role="rowheader" aria-colspan="4" class="row repo">
        <BookMarked class="muted" />
        <strong class="truncate">{{ row.repo }}</strong>
        <span class="muted small numeric">{{ counted(row.matching, 'item') }}</span>
        <span v-if="repos.get(row.repo)?.problem" class="grow truncate small tone-bad toned"
          >Not syncing: {{ repos.get(row.repo)!.problem }}</span
        >
      </div>
    </template>
  </UiTable>
  <UiEmpty
    v-else-if="data?.meta.open"
    :icon="SearchX"
    title="No item passes this filter"
    text="Every word has to be in an open item's title, number or labels."
  >
    <UiButton :action="itemFilter.clear">Show everything</UiButton>
  </UiEmpty>
  <UiEmpty
    v-else-if="data"
    :icon="BookMarked"
    title="No open items"
    text="Open issues and pull requests show here, by repository, once it has been read."
  >
    <UiButton kind="primary" :action="() => newIssue()">Write an issue</UiButton>
  </UiEmpty>
</template>

<style scoped>
.items {
  --columns: minmax(0, 1fr) 116px 34px 136px;
}
.items :deep([role='row']:has(.repo)) {
  --row: var(--frame);
}
.repo {
  grid-column: 1 / -1;
  gap: 12px;
  padding-left: 5px;
  white-space: nowrap;
}
.since {
  text-align: end;
}
.problem {
  margin: 6px 14px 0 var(--gutter);
}
@container page (width < 760px) {
  .items {
    --columns: minmax(0, 1fr) 116px 136px;
  }
  .since {
    display: none;
  }
}
@container page (width < 480px) {
  .items {
    --columns: minmax(0, 1fr) auto;
  }
  .stage {
    display: none;
  }
}
</style>
