<script setup lang="ts">
import { Clock } from '@lucide/vue';
import type { ItemDetail } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';

defineProps<{ writes: ItemDetail['unsent'] }>();
</script>

<template>
  <ul v-if="writes.length > 0" class="small" aria-label="Waiting to be sent">
    <li v-for="{ id, text, reason } in writes" :key="id" class="row">
      <Clock class="muted" />
      <div class="grow">
        <p class="truncate"><strong>Waiting:</strong> {{ text }}</p>
        <p class="muted wrap">{{ reason }}</p>
      </div>
      <UiButton small :aria-description="text" :action="() => call('outbox.cancel', { id })">Cancel</UiButton>
    </li>
  </ul>
</template>

<style scoped>
li {
  margin-bottom: 4px;
  padding: 5px 8px 5px 10px;
  border: 1px dashed var(--line-strong);
  border-radius: var(--radius);
}
</style>
