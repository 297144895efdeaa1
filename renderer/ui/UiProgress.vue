<script setup lang="ts">
defineProps<{ label: string }>();
</script>

<template>
  <div class="progress">
    <div class="track" role="progressbar" :aria-label="label" />
    <span class="muted small" aria-hidden="true">{{ label }}</span>
  </div>
</template>

<style scoped>
/* Most waits are too short to be worth a flash on screen. */
.progress {
  display: grid;
  justify-items: center;
  gap: 10px;
  padding: 28px 16px;
  animation: appear 0.2s 0.25s backwards;
}
.track {
  width: 160px;
  height: 3px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--chosen);
}
.track::after {
  content: '';
  display: block;
  width: 40%;
  height: 100%;
  background: var(--blue);
  animation: sweep 1.1s linear infinite;
}
@keyframes appear {
  from {
    visibility: hidden;
  }
}
</style>
