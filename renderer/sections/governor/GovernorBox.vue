<script setup lang="ts">
defineProps<{ title: string; about?: string }>();
</script>

<template>
  <section class="card stack box" :aria-label="title">
    <div>
      <h2>{{ title }}</h2>
      <p v-if="about" class="muted small">{{ about }}</p>
    </div>
    <slot />
  </section>
</template>

<style scoped>
.box {
  min-width: 0;
  padding: 14px 16px;
}
</style>
