<script setup lang="ts">
import type { Look } from '../../ui/command.ts';
import UiCopyCommand from '../../ui/UiCopyCommand.vue';

defineProps<{ name: string; look: Look; detail: string; command: string | null }>();
</script>

<template>
  <li :aria-label="name">
    <component
      :is="look.icon"
      class="toned"
      :class="`tone-${look.tone}`"
      role="img"
      :aria-hidden="false"
      :aria-label="look.label"
    />
    <strong class="wrap">{{ name }}</strong>
    <div class="stack body">
      <p class="muted wrap">{{ detail }}</p>
      <UiCopyCommand v-if="command" :command="command" />
      <slot />
    </div>
    <slot name="end" />
  </li>
</template>

<style scoped>
li {
  display: grid;
  grid-template-columns: 15px 112px minmax(0, 1fr) auto;
  gap: 10px;
  padding: 10px 16px;
  border-top: 1px solid var(--line);
}
svg {
  margin-top: 2px;
}
strong {
  font-weight: 540;
}
.body {
  gap: 8px;
}
@container page (width < 480px) {
  .body {
    grid-column: 2 / -1;
  }
}
</style>
