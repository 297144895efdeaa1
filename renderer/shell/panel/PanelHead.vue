<script setup lang="ts">
import { X } from '@lucide/vue';
import type { Look } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import { useNavigation } from '../navigation.ts';

defineProps<{ caption: string; title?: string; look?: Look; why?: string; menu?: Menu }>();
const navigation = useNavigation();
</script>

<template>
  <div class="head">
    <div class="row top">
      <UiPill v-if="look" :look="look" />
      <span class="grow truncate muted small">{{ caption }}</span>
      <slot name="tools" />
      <UiMenuButton v-if="menu" :menu="menu" />
      <UiButton kind="quiet" :icon="X" label="Close panel" :action="() => (navigation.panel = null)" />
    </div>
    <h2 v-if="title" class="wrap">{{ title }}</h2>
    <p v-if="why" class="muted wrap why">{{ why }}<slot name="why" /></p>
    <slot name="status" />
    <div v-if="$slots.actions" class="row actions"><slot name="actions" /></div>
    <slot />
  </div>
</template>

<style scoped>
.head {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  max-height: 60%;
  padding: 12px 18px 6px;
  overflow-y: auto;
}
.top {
  margin-right: -8px;
}
h2 {
  margin-top: -4px;
  font-size: 15px;
  line-height: 1.35;
}
.why {
  margin-top: -5px;
  white-space: pre-line;
}
.actions {
  flex-wrap: wrap;
  gap: 6px;
}
.actions:empty {
  display: none;
}
</style>
