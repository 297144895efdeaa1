<script setup lang="ts">
import { CircleHelp } from '@lucide/vue';
import UiButton from '../ui/UiButton.vue';
import { useNavigation } from './navigation.ts';
import { useSections } from './section.ts';

defineProps<{ status?: string }>();
const navigation = useNavigation();
const section = useSections().find(({ id }) => id === navigation.section)!;
</script>

<template>
  <div class="page">
    <div class="row head">
      <h1>{{ section.label }}</h1>
      <UiButton
        kind="quiet"
        small
        :icon="CircleHelp"
        :label="`About ${section.label}`"
        :tip="section.about"
        :action="() => (navigation.panel = { kind: 'manual', id: section.id })"
      />
      <span class="grow truncate muted numeric">{{ status }}</span>
      <slot name="actions" />
    </div>
    <div v-if="$slots.filters" class="row filters"><slot name="filters" /></div>
    <slot />
  </div>
</template>

<style scoped>
.page {
  container: page / inline-size;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.head {
  flex: none;
  gap: 6px;
  height: 52px;
  padding: 4px 14px 0 var(--gutter);
}
/* One line at any width, so that opening the panel does not push the list down. */
.filters {
  flex: none;
  justify-content: space-between;
  height: 36px;
  padding: 0 14px 4px var(--gutter);
  overflow-x: auto;
  scrollbar-width: none;
}
</style>
