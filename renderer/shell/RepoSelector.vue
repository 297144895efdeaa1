<script setup lang="ts">
import { ListFilter } from '@lucide/vue';
import { openMenu } from '../ui/overlays/menu.ts';
import UiButton from '../ui/UiButton.vue';
import { useOverview } from './overview.ts';

/** Undefined stands for all repositories. */
const chosen = defineModel<string | undefined>();
const overview = useOverview();

function choose(event: MouseEvent): void {
  const names = [undefined, ...overview.repos.map(({ name }) => name)];
  const commands = names.map((name) => ({
    label: name ?? 'All repositories',
    run: () => (chosen.value = name),
  }));
  openMenu(event, { label: 'Repository', commands });
}
</script>

<template>
  <UiButton
    v-if="overview.repos.length > 1"
    :kind="chosen ? 'plain' : 'quiet'"
    :icon="ListFilter"
    aria-haspopup="menu"
    :action="choose"
  >
    <span :class="{ optional: !chosen }">{{ chosen ?? 'All repositories' }}</span>
  </UiButton>
</template>

<style scoped>
@container page (width < 760px) {
  .optional {
    position: absolute;
    opacity: 0;
  }
}
</style>
