<script setup lang="ts">
import { Ellipsis } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { openMenu, type Menu } from './overlays/menu.ts';
import { useOverlays } from './overlays/store.ts';
import UiButton from './UiButton.vue';

const { menu } = defineProps<{ menu: Menu }>();
const overlays = useOverlays();
const button = useTemplateRef<{ $el: HTMLElement }>('button');
const expanded = computed(() => overlays.menu !== null && overlays.menu.anchor === button.value?.$el);
</script>

<template>
  <UiButton
    ref="button"
    kind="quiet"
    :icon="Ellipsis"
    :label="menu.label"
    tip="More actions"
    aria-haspopup="menu"
    :aria-expanded="expanded"
    :action="(event) => openMenu(event, menu)"
  />
</template>
