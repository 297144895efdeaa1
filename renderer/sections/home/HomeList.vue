<script setup lang="ts" generic="Row extends Keyed">
import { useTemplateRef } from 'vue';
import type { Keyed } from '#contract/live.ts';
import type { Look } from '../../ui/command.ts';
import { menuListeners, type Menu } from '../../ui/overlays/menu.ts';
import { useSteadyRows } from '../../ui/steady.ts';
import UiButton from '../../ui/UiButton.vue';
import UiPill from '../../ui/UiPill.vue';
import { formatCount } from '../../ui/words.ts';

const { rows, total } = defineProps<{
  title: string;
  rows: Row[];
  total: number;
  whenEmpty: string;
  showAll: () => void;
  heading: (row: Row) => string;
  line: (row: Row) => string;
  look: (row: Row) => Look;
  menu: (row: Row) => Menu;
  open: (row: Row) => void;
}>();
defineSlots<{ default?(): unknown; lead(props: { row: Row }): unknown }>();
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
        v-on="menuListeners(() => menu(row))"
      >
        <button type="button" class="grow open inset-focus" @click="open(row)">
          <span class="truncate title">{{ heading(row) }}</span>
          <span class="truncate muted small">{{ line(row) }}</span>
        </button>
        <UiPill class="state" :look="look(row)" />
        <span class="row action"><slot name="lead" :row="row" /></span>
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
