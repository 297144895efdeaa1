<script setup lang="ts">
import type { ItemRow } from '#contract/items.ts';
import { PHASES } from '#contract/stages.ts';
import { itemMenu, openItem } from '../../shell/actions.ts';
import LeadButton from '../../shell/LeadButton.vue';
import { useNavigation } from '../../shell/navigation.ts';
import WaitEnd from '../../shell/WaitEnd.vue';
import { vTip } from '../../ui/overlays/tip.ts';
import type { Page } from '../../ui/steady.ts';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiTable from '../../ui/UiTable.vue';
import UiTime from '../../ui/UiTime.vue';
import { shortRef } from '../../ui/words.ts';
import StageStrip from './StageStrip.vue';

defineProps<{ page: Page<ItemRow> }>();
defineEmits<{ reach: [index: number] }>();
const navigation = useNavigation();

function isOpen({ ref, pull, run }: ItemRow): boolean {
  return [ref, pull?.ref, run].some((id) => id && navigation.isShown(id));
}
</script>

<template>
  <UiTable
    class="items"
    label="Activity"
    :page="page"
    :is-open="isOpen"
    :menu="itemMenu"
    @open="openItem"
    @reach="$emit('reach', $event)"
  >
    <template #head>
      <div role="columnheader" class="roomy">Item</div>
      <div role="columnheader">Title</div>
      <div role="columnheader" class="stage">
        <div class="phases">
          <span v-for="phase in PHASES" :key="phase">{{ phase }}</span>
        </div>
        <span class="short">Stage</span>
      </div>
      <div role="columnheader" class="roomy end">Since</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <div v-tip="row.ref" role="gridcell" class="roomy mono muted reference">
        <span class="truncate">{{ shortRef(row.repo) }}</span><span>#{{ row.number }}</span>
      </div>
      <div role="gridcell" class="grow">
        <div class="truncate title">{{ row.title }}</div>
        <div class="truncate muted small">
          <span class="cramped">{{ shortRef(row.ref) }} · </span>
          <template v-if="row.pull && row.pull.ref !== row.ref">#{{ row.pull.number }} · </template
          >{{ row.why }}<WaitEnd v-if="row.stage === 'queued' && row.run" :key="row.run" :run="row.run" />
        </div>
      </div>
      <div role="gridcell" class="stage"><StageStrip :standing="row" /></div>
      <div role="gridcell" class="roomy end muted small numeric"><UiTime :at="row.since" /></div>
      <div role="gridcell" class="row actions">
        <LeadButton :row="row" :tabindex="tabindex" />
        <UiMenuButton :menu="itemMenu(row)" :tabindex="tabindex" />
      </div>
    </template>
  </UiTable>
</template>

<style scoped>
.items {
  --columns: 108px minmax(0, 1fr) 500px 34px 126px;
}
.stage {
  padding: 0 10px;
  text-align: center;
}
.phases {
  display: grid;
  grid-auto-columns: 1fr;
  grid-auto-flow: column;
}
.reference {
  display: flex;
}
.title {
  font-weight: 480;
}
.end {
  text-align: end;
}
.actions {
  justify-content: end;
  gap: 4px;
}
.short,
.cramped {
  display: none;
}
@container page (width < 1060px) {
  .items {
    --columns: 108px minmax(0, 1fr) 112px 34px 126px;
  }
  .stage {
    padding: 0;
  }
  .phases {
    display: none;
  }
  .short {
    display: inline;
  }
}
@container page (width < 760px) {
  .items {
    --columns: minmax(0, 1fr) 112px 126px;
  }
  .roomy {
    display: none;
  }
  .cramped {
    display: inline;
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
