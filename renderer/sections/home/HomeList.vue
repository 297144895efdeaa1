<script setup lang="ts">
import { useTemplateRef } from 'vue';
import type { ItemRow } from '#contract/items.ts';
import type { RunRow } from '#contract/runs.ts';
import { itemMenu, openItem, openRun, runMenu } from '../../shell/actions.ts';
import LeadButton from '../../shell/LeadButton.vue';
import { RUN_LOOKS, stageLook } from '../../shell/looks.ts';
import { menuListeners } from '../../ui/overlays/menu.ts';
import { useSteadyRows } from '../../ui/steady.ts';
import UiButton from '../../ui/UiButton.vue';
import UiPill from '../../ui/UiPill.vue';
import { formatCount, shortRef } from '../../ui/words.ts';

const { rows, total } = defineProps<{
  title: string;
  rows: (ItemRow | RunRow)[];
  total: number;
  whenEmpty: string;
  showAll: () => void;
}>();
const root = useTemplateRef<HTMLElement>('root');
const { shown, listeners } = useSteadyRows(() => ({ rows, offset: 0, total }), root);
</script>

<template>
  <section ref="root" class="card list" :aria-label="title" v-on="listeners">
    <div class="row head">
      <h2 class="grow">{{ title }}</h2>
      <UiButton v-if="total > rows.length" kind="quiet" small :action="showAll"
        >Show all {{ formatCount(total) }}</UiButton
      >
    </div>
    <ul v-if="shown.rows.length > 0">
      <li
        v-for="{ row, gone } in shown.rows"
        :key="row.id"
        class="row"
        :inert="gone"
        :aria-hidden="gone || undefined"
        v-on="menuListeners(() => ('ref' in row ? itemMenu(row) : runMenu(row)))"
      >
        <button
          type="button"
          class="grow open inset-focus"
          @click="'ref' in row ? openItem(row) : openRun(row)"
        >
          <span class="truncate title">{{ row.title }}</span>
          <span class="truncate muted small"
            >{{ shortRef('ref' in row ? row.ref : (row.item ?? row.repo)) }} · {{ row.why }}</span
          >
        </button>
        <UiPill class="state" :look="'ref' in row ? stageLook(row) : RUN_LOOKS[row.state]" />
        <span class="row action"><LeadButton :row="row" /></span>
      </li>
    </ul>
    <div v-else class="row empty">
      <span class="grow muted">{{ total > 0 ? '' : whenEmpty }}</span>
      <slot />
    </div>
  </section>
</template>

<style scoped>
.list {
  overflow: hidden;
}
.head {
  height: 40px;
  padding: 0 8px 0 16px;
}
li,
.empty {
  min-height: 52px;
  padding-right: 12px;
  border-top: 1px solid var(--line);
}
li:hover {
  background: var(--hover);
}
li[inert] {
  opacity: 0.35;
}
.open {
  display: grid;
  align-content: center;
  align-self: stretch;
  padding-left: 16px;
}
.title {
  font-weight: 480;
}
.action {
  justify-content: end;
  min-width: 76px;
}
.empty {
  padding-block: 8px;
  padding-left: 16px;
}
@container page (width < 520px) {
  .state {
    display: none;
  }
}
</style>
