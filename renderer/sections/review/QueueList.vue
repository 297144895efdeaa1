<script setup lang="ts">
import { useTemplateRef } from 'vue';
import type { ReviewRow } from '#contract/review.ts';
import { stageLook } from '../../shell/looks.ts';
import type { Page } from '../../ui/steady.ts';
import UiLookIcon from '../../ui/UiLookIcon.vue';
import UiTable from '../../ui/UiTable.vue';
import { shortRef } from '../../ui/words.ts';
import RowMarks from './RowMarks.vue';
import { rowMenu } from './seen-first.ts';

defineProps<{
  page: Page<ReviewRow>;
  current: string | undefined;
  isTicked: (item: string) => boolean;
  inUse: boolean;
}>();
defineEmits<{ open: [row: ReviewRow]; tick: [row: ReviewRow]; reach: [index: number] }>();

const table = useTemplateRef<{ step: (by: number) => void }>('table');
defineExpose({ step: (by: number): void => table.value?.step(by) });
</script>

<template>
  <UiTable
    ref="table"
    class="pulls"
    label="Review queue"
    browses
    :page="page"
    :in-use="inUse"
    :is-open="(row) => row.ref === current"
    :menu="rowMenu"
    @open="$emit('open', $event)"
    @reach="$emit('reach', $event)"
  >
    <template #head>
      <div role="columnheader"><span class="unseen">Ticked</span></div>
      <div role="columnheader">In the order to review</div>
    </template>
    <template #row="{ row, tabindex }">
      <div role="gridcell">
        <input
          type="checkbox"
          :aria-label="`Tick ${row.ref}`"
          :checked="isTicked(row.ref)"
          :tabindex="tabindex"
          @click.stop="$emit('tick', row)"
        />
      </div>
      <div role="gridcell" class="grow">
        <div class="truncate title">{{ row.title }}</div>
        <div class="row muted small about">
          <UiLookIcon :look="stageLook(row)" aria-hidden="true" />
          <span class="truncate">{{ shortRef(row.ref) }} · {{ stageLook(row).label }}</span>
          <RowMarks :row="row" />
        </div>
      </div>
    </template>
  </UiTable>
</template>

<style scoped>
.pulls {
  --columns: 14px minmax(0, 1fr);
}
input {
  display: block;
  margin: 0;
}
.title {
  font-weight: 480;
}
.about {
  gap: 5px;
  overflow: hidden;
}
.about svg {
  width: 12px;
  height: 12px;
}
.about .truncate {
  min-width: 56px;
}
</style>
