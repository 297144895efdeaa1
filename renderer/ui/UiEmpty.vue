<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; title: string; text: string }>();
</script>

<template>
  <div class="empty">
    <span class="badge"><component :is="icon" /></span>
    <strong>{{ title }}</strong>
    <p class="muted">{{ text }}</p>
    <div v-if="$slots.default" class="row steps"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  display: flex;
  flex: 1;
  flex-direction: column;
  align-items: center;
  justify-content: center;
  gap: 4px;
  padding: 24px 24px 48px;
  text-align: center;
}
.badge {
  display: grid;
  place-items: center;
  width: 40px;
  height: 40px;
  margin-bottom: 10px;
  border: 1px solid var(--line);
  border-radius: var(--radius-large);
  background: var(--card);
  color: var(--muted);
}
.badge svg {
  width: 18px;
  height: 18px;
}
strong {
  font-size: 14px;
}
p {
  max-width: 380px;
  text-wrap: balance;
}
.steps {
  flex-wrap: wrap;
  justify-content: center;
  margin-top: 14px;
}
</style>
