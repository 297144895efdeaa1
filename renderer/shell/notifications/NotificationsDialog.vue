<script setup lang="ts">
import { ref } from 'vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTabs from '../../ui/UiTabs.vue';
import SoundSettings from '../sound/SoundSettings.vue';
import EventSettings from './EventSettings.vue';
import PushSettings from './PushSettings.vue';
import { useNoticeStatus } from './status.ts';

const TABS = [
  { id: 'desktop', label: 'Notifications' },
  { id: 'sound', label: 'Sound' },
  { id: 'phone', label: 'Phone' },
];

const notices = useNoticeStatus();
const tab = ref('desktop');
</script>

<template>
  <UiDialog
    title="Notifications and sound"
    description="What needs you is in the Inbox, whatever you switch off here."
  >
    <UiNotice v-if="notices.problem">{{ notices.problem }}</UiNotice>
    <UiTabs v-else-if="notices.status" v-model="tab" class="settings" label="Settings" :tabs="TABS">
      <template #desktop><EventSettings class="page" :settings="notices.status.notifications" /></template>
      <template #sound><SoundSettings class="page" :settings="notices.status.sound" /></template>
      <template #phone><PushSettings class="page" :status="notices.status" /></template>
    </UiTabs>
  </UiDialog>
</template>

<style scoped>
/* One height for every tab, so that Close stays put. */
.settings {
  flex: 0 1 450px;
  height: 450px;
  margin: -4px -20px 0;
}
.page {
  padding: 14px 20px 4px;
}
</style>
