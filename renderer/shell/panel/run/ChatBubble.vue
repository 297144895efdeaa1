<script setup lang="ts">
import UiTime from '../../../ui/UiTime.vue';

defineProps<{ label: string; at: number; note?: string }>();
</script>

<template>
  <article :aria-label="label">
    <div class="bubble wrap"><slot /></div>
    <p class="muted small">{{ note && `${note} · ` }}<UiTime :at="at" ago /></p>
  </article>
</template>

<style scoped>
article {
  display: grid;
  align-self: end;
  justify-items: end;
  gap: 2px;
  max-width: 88%;
}
.bubble {
  display: grid;
  gap: 6px;
  padding: 8px 12px;
  border-radius: var(--radius-large) var(--radius-large) 3px;
  background: var(--chosen);
  white-space: pre-wrap;
}
</style>
