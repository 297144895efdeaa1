<script setup lang="ts">
import type { ApprovalRow } from '#contract/approvals.ts';
import type { Menu } from '../../../ui/overlays/menu.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiMenuButton from '../../../ui/UiMenuButton.vue';
import UiPill from '../../../ui/UiPill.vue';
import UiTime from '../../../ui/UiTime.vue';
import { counted, shortRef } from '../../../ui/words.ts';
import { APPROVAL_LOOKS, headline } from './approval-words.ts';

defineProps<{
  row: ApprovalRow;
  /** The tab index of its controls. */
  stop: number;
  ticked: boolean;
  refusal?: string;
  menu: Menu;
  approve: () => unknown;
}>();
defineEmits<{ tick: [] }>();
</script>

<template>
  <div role="gridcell" class="row" :data-approval="row.id">
    <input
      type="checkbox"
      :aria-label="`Tick ${headline(row)}`"
      :checked="ticked"
      :tabindex="stop"
      @click.stop
      @change="$emit('tick')"
    />
  </div>
  <div role="gridcell" class="row roomy"><UiPill :look="APPROVAL_LOOKS[row.action]" /></div>
  <div role="gridcell" class="grow">
    <div class="truncate title">{{ headline(row) }}</div>
    <div v-if="refusal" class="truncate small bad">{{ refusal }}</div>
    <div v-else class="truncate muted small">
      <span v-if="row.concerns.length > 0" class="bad">{{ counted(row.concerns.length, 'concern') }} · </span
      >{{ [shortRef(row.item ?? row.repo), row.about, row.role].filter(Boolean).join(' · ') }}
    </div>
  </div>
  <div role="gridcell" class="roomy muted small numeric"><UiTime :at="row.since" ago /></div>
  <div role="gridcell" class="row actions">
    <UiButton kind="attention" small :tabindex="stop" :action="approve">Approve</UiButton>
    <UiMenuButton :menu="menu" :tabindex="stop" />
  </div>
</template>

<style scoped>
.title {
  font-weight: 480;
}
.bad {
  color: var(--red);
}
.actions {
  justify-content: end;
  gap: 4px;
}
</style>
