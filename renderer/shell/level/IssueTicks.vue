<script setup lang="ts">
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, useTemplateRef } from 'vue';
import type { LevelPreview } from '#contract/governor.ts';
import { counted, shortRef } from '../../ui/words.ts';

const ROW_HEIGHT = 28;

const { issues } = defineProps<{ issues: LevelPreview['issues'] }>();
const unticked = defineModel<ReadonlySet<string>>({ required: true });
const scroller = useTemplateRef<HTMLElement>('scroller');
const virtualizer = useVirtualizer(
  computed(() => ({
    count: issues.length,
    getScrollElement: () => scroller.value,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  })),
);
const lines = computed(() =>
  virtualizer.value.getVirtualItems().map(({ index, start }) => ({ ...issues[index]!, index, start })),
);
const ticked = computed(() => issues.filter(({ item }) => !unticked.value.has(item)).length);

function tick(items: string[], on: boolean): void {
  const next = new Set(unticked.value);
  for (const item of items) next[on ? 'delete' : 'add'](item);
  unticked.value = next;
}
</script>

<template>
  <div class="card ticks">
    <label class="row all">
      <input
        type="checkbox"
        :checked="ticked === issues.length"
        :indeterminate="ticked > 0 && ticked < issues.length"
        @change="
          tick(
            issues.map(({ item }) => item),
            ticked < issues.length,
          )
        "
      />
      <strong class="numeric"
        >Take {{ ticked.toLocaleString() }} of {{ counted(issues.length, 'existing issue') }}</strong
      >
      <span class="muted small">An unticked one starts only when you ask.</span>
    </label>
    <div ref="scroller" class="list">
      <ul aria-label="Issues that Skep would take" :style="{ height: `${virtualizer.getTotalSize()}px` }">
        <li
          v-for="{ item, title, role, index, start } in lines"
          :key="item"
          :aria-posinset="index + 1"
          :aria-setsize="issues.length"
          :style="{ top: `${start}px`, height: `${ROW_HEIGHT}px` }"
        >
          <label class="row">
            <input
              type="checkbox"
              :checked="!unticked.has(item)"
              @change="tick([item], unticked.has(item))"
            />
            <span class="mono muted">{{ shortRef(item) }}</span>
            <span class="grow truncate">{{ title }}</span>
            <span class="muted small">{{ role }}</span>
          </label>
        </li>
      </ul>
    </div>
  </div>
</template>

<style scoped>
.ticks {
  flex: none;
}
.all {
  height: 34px;
  border-bottom: 1px solid var(--line);
}
label {
  height: 100%;
  padding: 0 10px;
}
.list {
  max-height: 154px;
  overflow-y: auto;
}
ul {
  position: relative;
}
li {
  position: absolute;
  width: 100%;
}
</style>
