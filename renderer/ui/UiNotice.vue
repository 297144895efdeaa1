<script setup lang="ts">
import { CircleAlert, Info, UserRound } from '@lucide/vue';

const { tone = 'bad' } = defineProps<{ tone?: 'bad' | 'neutral' | 'attention' }>();
const ICONS = { bad: CircleAlert, neutral: Info, attention: UserRound };
</script>

<template>
  <div class="notice" :class="`tone-${tone}`" :role="tone === 'bad' ? 'alert' : 'status'">
    <component :is="ICONS[tone]" class="toned" />
    <div class="grow wrap text"><slot /></div>
    <slot name="actions" />
  </div>
</template>

<style scoped>
.notice {
  display: flex;
  flex: none;
  align-items: start;
  gap: 9px;
  padding: 7px 8px 7px 11px;
  border-radius: var(--radius);
  background: var(--wash);
}
.notice > svg {
  margin-top: 4px;
}
.text {
  padding: 2px 0;
  white-space: pre-line;
}
</style>
