<script setup lang="ts">
import { CircleCheck, CircleDot, CircleHelp, EyeOff } from '@lucide/vue';
import { computed } from 'vue';
import type { ItemDetail } from '#contract/items.ts';
import { localRef } from '../../ui/words.ts';
import { useLiveView } from '../live-view.ts';
import { useNavigation } from '../navigation.ts';
import ItemLabels from './ItemLabels.vue';

const STATES = {
  open: { icon: CircleDot, label: 'Open', class: 'muted' },
  closed: { icon: CircleCheck, label: 'Closed', class: 'tone-good toned' },
  merged: { icon: CircleCheck, label: 'Merged', class: 'tone-good toned' },
  unknown: { icon: CircleHelp, label: 'State unknown', class: 'muted' },
};

const { item } = defineProps<{ item: ItemDetail }>();
const navigation = useNavigation();
const { data } = useLiveView('ties', () => ({ item: item.ref }));

const groups = computed(() => {
  const { partOf = [], waitsFor = [], children = [], cycle } = data.value?.meta ?? {};
  return [
    { name: 'Part of', ties: partOf },
    { name: 'Waits for', ties: waitsFor },
    { name: 'Children', ties: children, cycle },
  ].filter(({ ties }) => ties.length > 0);
});
</script>

<template>
  <dl class="facts small">
    <dt>Opened by</dt>
    <dd class="row">
      <span class="grow truncate">{{ item.author }}</span>
      <span v-if="item.stage === 'triage'" class="row muted"><EyeOff />Not shown to agents</span>
    </dd>
    <template v-if="item.assignees.length > 0">
      <dt>Assigned to</dt>
      <dd class="wrap">{{ item.assignees.join(', ') }}</dd>
    </template>
    <dt>Labels</dt>
    <dd><ItemLabels :item="item" /></dd>
    <template v-for="{ name, ties, cycle } in groups" :key="name">
      <dt class="top">{{ name }}</dt>
      <dd class="top">
        <ul :aria-label="name">
          <li v-for="{ ref, title, state } in ties" :key="ref" class="row">
            <component
              :is="STATES[state ?? 'unknown'].icon"
              role="img"
              :aria-label="STATES[state ?? 'unknown'].label"
              :class="STATES[state ?? 'unknown'].class"
            />
            <button
              v-if="title !== null"
              type="button"
              class="text-link truncate"
              @click="navigation.showItem(ref, 'text')"
            >
              {{ localRef(ref, item.repo) }} {{ title }}
            </button>
            <span v-else class="truncate">{{ localRef(ref, item.repo) }}</span>
          </li>
        </ul>
        <p v-if="cycle" class="muted">They wait for each other, so they keep the epic's order.</p>
      </dd>
    </template>
  </dl>
</template>

<style scoped>
.facts {
  padding-bottom: 12px;
  border-bottom: 1px solid var(--line);
}
.row {
  gap: 6px;
}
.top {
  align-self: start;
  line-height: 24px;
}
svg.lucide {
  width: 13px;
  height: 13px;
}
</style>
