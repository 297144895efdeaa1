<script setup lang="ts">
import { TooltipContent, TooltipPortal, TooltipProvider, TooltipRoot, TooltipTrigger } from 'reka-ui';
import { landmarkOf } from './place.ts';
import { useOverlays, type Anchored } from './store.ts';

defineProps<{ tip: Anchored }>();
const overlays = useOverlays();
</script>

<template>
  <TooltipProvider disable-hoverable-content>
    <TooltipRoot open @update:open="overlays.tip = null">
      <TooltipTrigger as="span" hidden :reference="tip.anchor" />
      <TooltipPortal :to="landmarkOf(tip.anchor)">
        <TooltipContent
          class="floating tip-popup small wrap"
          side="bottom"
          align="start"
          :side-offset="6"
          :collision-padding="8"
        >
          {{ tip.text }}
        </TooltipContent>
      </TooltipPortal>
    </TooltipRoot>
  </TooltipProvider>
</template>

<style>
.tip-popup {
  max-width: 320px;
  padding: 5px 9px;
  color: var(--text);
  white-space: normal;
}
[data-reka-popper-content-wrapper]:has(> .tip-popup) {
  pointer-events: none;
}
</style>
