<script setup lang="ts" generic="Tab extends string">
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui';

defineProps<{
  label: string;
  tabs: { id: Tab; label: string; /** How many things in it wait for the owner. */ needsYou?: number }[];
}>();
const current = defineModel<Tab>({ required: true });
</script>

<template>
  <TabsRoot v-model="current" class="tabs">
    <TabsList class="list" :aria-label="label">
      <TabsTrigger v-for="tab in tabs" :key="tab.id" :value="tab.id" class="tab inset-focus"
        >{{ tab.label
        }}<span v-if="tab.needsYou" class="numeric badge"
          ><span class="unseen">, waiting for you: </span>{{ tab.needsYou }}</span
        ></TabsTrigger
      >
    </TabsList>
    <TabsContent v-for="tab in tabs" :key="tab.id" :value="tab.id" class="scroll content inset-focus">
      <slot :name="tab.id" />
    </TabsContent>
  </TabsRoot>
</template>

<style scoped>
.tabs,
.content:not([hidden]) {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.list {
  display: flex;
  flex: none;
  padding: 0 8px;
  overflow-x: auto;
  scrollbar-width: none;
  border-bottom: 1px solid var(--line);
}
.tab {
  position: relative;
  height: 34px;
  padding: 0 10px;
  color: var(--muted);
  font-weight: 500;
  white-space: nowrap;
}
.badge {
  margin-left: 6px;
  padding: 1px 6px;
  border-radius: 9px;
  background: var(--amber-fill);
  color: var(--on-amber);
  font-size: 11px;
}
.tab:hover,
.tab[data-state='active'] {
  color: var(--text);
}
.tab[data-state='active']::after {
  content: '';
  position: absolute;
  inset: auto 10px 0;
  height: 2px;
  background: var(--text);
}
</style>
