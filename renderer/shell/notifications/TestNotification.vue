<script setup lang="ts">
import { Bell } from '@lucide/vue';
import { onMounted } from 'vue';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { useNoticeStatus } from './status.ts';

const { firstRun } = defineProps<{ firstRun?: boolean }>();
const notices = useNoticeStatus();

// The first one is what makes macOS ask for permission, which is better done now than when work waits.
onMounted(() => firstRun && useOverlays().attempt(null, () => call('notifications.test', { once: true })));
</script>

<template>
  <div class="stack">
    <div class="row">
      <p class="grow muted small">
        If a test notification does not appear, allow Skep in the system's settings, and check Do Not Disturb.
      </p>
      <UiButton small :icon="Bell" :action="() => call('notifications.test', {})">Send a test</UiButton>
    </div>
    <UiNotice v-if="notices.status?.refusal" tone="neutral"
      >{{ notices.status.refusal }} Until then, the tray icon shows what you missed.</UiNotice
    >
  </div>
</template>
