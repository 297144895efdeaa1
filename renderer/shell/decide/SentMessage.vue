<script setup lang="ts">
import { revealCharacters } from '../../ui/reveal.ts';
import UiRevealed from '../../ui/UiRevealed.vue';

defineProps<{ message: string | null }>();
</script>

<template>
  <figure v-if="message">
    <figcaption class="muted small">Sent in your name</figcaption>
    <p class="verbatim"><UiRevealed :pieces="revealCharacters(message)" /></p>
  </figure>
</template>

<style scoped>
figure {
  display: grid;
  gap: 4px;
  margin: 0;
}
</style>
