<script setup lang="ts">
import { Volume2, VolumeX } from '@lucide/vue';
import { computed } from 'vue';
import UiButton from '../../ui/UiButton.vue';
import { useNoticeStatus } from '../notifications/status.ts';
import { switchSound } from './switch.ts';

const notices = useNoticeStatus();
const isOn = computed(() => notices.status?.sound.enabled ?? false);
</script>

<template>
  <UiButton
    kind="quiet"
    small
    label="Sound"
    :tip="isOn ? 'Switch sound off' : 'Play a sound when an item opens, merges or needs you'"
    :icon="isOn ? Volume2 : VolumeX"
    :aria-pressed="isOn"
    :action="() => switchSound(!isOn)"
  />
</template>
