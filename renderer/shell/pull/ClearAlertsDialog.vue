<script setup lang="ts">
import { computed } from 'vue';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { counted, shortSha } from '../../ui/words.ts';
import { useLiveView } from '../live-view.ts';
import AlertList from './AlertList.vue';

const { item, headSha, baseRef } = defineProps<{ item: string; headSha: string; baseRef: string }>();
const { data, problem } = useLiveView('pull', () => ({ item }));
const alerts = computed(() => data.value?.meta?.heads.find(({ sha }) => sha === headSha)?.alerts ?? []);
</script>

<template>
  <UiDialog
    :title="`Clear the alerts of ${item}?`"
    :description="`Commit ${shortSha(headSha)} can then be merged, by Skep too where its level allows that. A new commit is read afresh.`"
    :confirm="alerts.length > 0 ? `Clear ${counted(alerts.length, 'alert')}` : 'Clear alerts'"
    kind="attention"
    :disabled="alerts.length > 0 ? null : 'No alert is shown.'"
    :submit="() => call('pulls.clearAlerts', { item, headSha, baseRef })"
  >
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <UiProgress v-else-if="!data" label="Reading the alerts" />
    <AlertList v-else-if="alerts.length > 0" :alerts="alerts" tabindex="0" />
    <p v-else class="muted">This commit has no alerts.</p>
  </UiDialog>
</template>
