<script setup lang="ts">
import { ExternalLink } from '@lucide/vue';
import type { DeviceCode } from '#contract/accounts.ts';
import { desktop } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';
import UiCopyCommand from '../../ui/UiCopyCommand.vue';
import UiProgress from '../../ui/UiProgress.vue';

defineProps<{ device: DeviceCode }>();
</script>

<template>
  <div class="stack" role="status">
    <div class="row">
      <p class="grow wrap">Enter this code at {{ device.page }}</p>
      <UiButton small :icon="ExternalLink" :action="() => desktop('openLink', { url: device.page })"
        >Open the page</UiButton
      >
    </div>
    <UiCopyCommand :command="device.code" />
    <UiProgress label="Waiting for you to enter the code" />
  </div>
</template>
