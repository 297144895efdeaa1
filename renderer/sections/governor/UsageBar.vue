<script setup lang="ts">
import { formatShare } from '../../shell/governor-words.ts';

/** `mark` is a percentage. `alarm` says in words why the bar is red. */
defineProps<{ label: string; share: number; mark: number; detail: string; alarm?: string }>();
</script>

<template>
  <div :class="alarm ? 'tone-bad' : 'tone-active'">
    <div class="row">
      <span class="grow truncate">{{ label }}</span>
      <span v-if="alarm" class="toned small">{{ alarm }}</span>
      <strong class="numeric">{{ formatShare(share) }}</strong>
    </div>
    <div
      class="track"
      role="meter"
      :aria-label="label"
      :aria-valuenow="Math.min(100, Math.floor(share * 100))"
    >
      <div class="fill" :style="{ width: `${Math.min(1, share) * 100}%` }" />
      <div class="mark" :style="{ left: `${mark}%` }" />
    </div>
    <p class="muted small numeric">{{ detail }}</p>
  </div>
</template>

<style scoped>
.track {
  position: relative;
  height: 8px;
  margin: 5px 0;
  border-radius: 3px;
  background: var(--line);
}
.fill {
  height: 100%;
  border-radius: inherit;
  background: var(--tone);
}
.mark {
  position: absolute;
  inset-block: -3px;
  width: 2px;
  background: var(--text);
  translate: -1px;
}
</style>
