<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { useNavigation } from '../../shell/navigation.ts';
import type { Section } from '../../shell/section.ts';
import { remembered } from '../../ui/remembered.ts';
import UiButton from '../../ui/UiButton.vue';

const { section } = defineProps<{ section: Section }>();
const navigation = useNavigation();
const expanded = remembered<boolean>(`home.${section.id}.expanded`, true);
</script>

<template>
  <section class="card" :aria-label="`${section.label} summary`">
    <div class="row head">
      <h2 class="grow">
        <button type="button" class="row go" @click="navigation.go(section.id)">
          <component :is="section.icon" class="muted" />{{ section.label }}
        </button>
      </h2>
      <UiButton
        kind="quiet"
        small
        :icon="expanded ? ChevronDown : ChevronRight"
        :label="`${expanded ? 'Collapse' : 'Expand'} ${section.label} summary`"
        :aria-expanded="expanded"
        :action="() => (expanded = !expanded)"
      />
    </div>
    <div v-if="expanded" class="body"><component :is="section.card" /></div>
  </section>
</template>

<style scoped>
.head {
  height: 40px;
  padding: 0 8px 0 16px;
}
.go:hover {
  text-decoration: underline;
}
.body {
  padding: 0 16px 12px;
}
</style>
