<script setup lang="ts">
import { CircleAlert, X } from '@lucide/vue';
import { PopoverAnchor, PopoverContent, PopoverPortal, PopoverRoot } from 'reka-ui';
import { computed } from 'vue';
import UiButton from '../UiButton.vue';
import { placeOf } from './place.ts';
import { useOverlays, type Anchored } from './store.ts';

const { failure } = defineProps<{ failure: Anchored }>();
const overlays = useOverlays();
const place = computed(() => placeOf(failure.anchor));

function dismiss(): void {
  overlays.failure = null;
}
</script>

<template>
  <PopoverRoot open @update:open="dismiss">
    <PopoverAnchor as="span" hidden :reference="place" />
    <PopoverPortal>
      <PopoverContent
        class="floating failure-popup"
        aria-label="That did not work"
        :aria-labelledby="undefined"
        align="end"
        :side-offset="6"
        :collision-padding="8"
        @open-auto-focus.prevent
        @close-auto-focus.prevent
        @focus-outside.prevent
      >
        <CircleAlert class="tone-bad toned" />
        <p role="alert" class="grow wrap">{{ failure.text }}</p>
        <UiButton kind="quiet" small :icon="X" label="Dismiss" :action="dismiss" />
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style>
.floating.failure-popup {
  display: flex;
  align-items: start;
  gap: 8px;
  max-width: 400px;
  padding: 8px 6px 8px 12px;
  border-color: var(--red);
}
.failure-popup > svg {
  margin-top: 4px;
}
.failure-popup > p {
  padding-top: 2px;
  white-space: pre-line;
}
</style>
