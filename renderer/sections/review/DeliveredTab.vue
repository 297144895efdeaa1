<script setup lang="ts">
import { PackageCheck } from '@lucide/vue';
import { DELIVERY_DAYS } from '#contract/deliveries.ts';
import { usePagedView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiPill from '../../ui/UiPill.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiTable from '../../ui/UiTable.vue';
import UiTime from '../../ui/UiTime.vue';
import { shortRef } from '../../ui/words.ts';
import { deliveryCommands, deliveryLook, deliveryMenu, wentWrong } from './delivery-commands.ts';

const navigation = useNavigation();
const { page, problem, reach } = usePagedView('deliveries', () => ({}));
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!page" label="Reading deliveries" />
  <UiTable
    v-else-if="page.total > 0"
    class="deliveries"
    label="Delivered"
    :page="page"
    :is-open="({ id, run }) => navigation.isShown(id) || navigation.isShown(run)"
    :menu="deliveryMenu"
    @open="({ id }) => navigation.showItem(id, 'diff')"
    @reach="reach"
  >
    <template #head>
      <div role="columnheader" class="state">State</div>
      <div role="columnheader">Pull request</div>
      <div role="columnheader" class="roomy end">Merged</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <div role="gridcell" class="row state"><UiPill :look="deliveryLook(row)" /></div>
      <div role="gridcell" class="grow">
        <div class="truncate title">{{ row.title }}</div>
        <div class="truncate muted small">
          {{ shortRef(row.id) }}<template v-if="row.issue"> · for {{ shortRef(row.issue) }}</template
          ><template v-if="row.remaining"> · Remains: {{ row.remaining }}</template>
        </div>
      </div>
      <div role="gridcell" class="roomy end muted small numeric"><UiTime :at="row.mergedAt" ago /></div>
      <div role="gridcell" class="row actions">
        <UiButton
          v-for="({ label, run }, index) in deliveryCommands(row).slice(0, 3)"
          :key="label"
          :class="index > 0 ? 'roomy' : 'lead'"
          :kind="index > 0 ? 'quiet' : wentWrong(row) ? 'attention' : 'plain'"
          :tabindex="tabindex"
          :action="run"
        >
          {{ label }}
        </UiButton>
        <UiMenuButton :menu="deliveryMenu(row)" :tabindex="tabindex" />
      </div>
    </template>
  </UiTable>
  <UiEmpty
    v-else
    :icon="PackageCheck"
    title="Nothing to verify"
    :text="`Skep's merged pull requests are listed here for ${DELIVERY_DAYS} days, in case you want to check one. None waits for your answer.`"
  />
</template>

<style scoped>
.deliveries {
  --columns: 112px minmax(0, 1fr) 64px 308px;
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
.actions > .button.lead,
.actions > .button.roomy {
  --height: 26px;
}
@container page (width < 800px) {
  .deliveries {
    --columns: 112px minmax(0, 1fr) 124px;
  }
  .roomy,
  .actions > .button.roomy {
    display: none;
  }
}
@container page (width < 480px) {
  .deliveries {
    --columns: minmax(0, 1fr) auto;
  }
  .state {
    display: none;
  }
}
</style>
