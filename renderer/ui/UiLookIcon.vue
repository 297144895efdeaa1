<script setup lang="ts">
import type { Look } from './command.ts';

defineProps<{ look: Look }>();
</script>

<template>
  <component
    :is="look.icon"
    class="toned"
    :class="`tone-${look.tone}`"
    role="img"
    :aria-hidden="false"
    :aria-label="look.label"
  />
</template>
