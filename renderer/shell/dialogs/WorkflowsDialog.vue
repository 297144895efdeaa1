<script setup lang="ts">
import { Workflow } from '@lucide/vue';
import { computed } from 'vue';
import { call, desktop } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { shortSha } from '../../ui/words.ts';
import { useLiveView } from '../live-view.ts';
import { useNavigation } from '../navigation.ts';
import AlertList from '../pull/AlertList.vue';

const { item, headSha } = defineProps<{ item: string; headSha: string }>();
const { data: record } = useLiveView('pull', () => ({ item }));
const { data: live } = useLiveView('item', () => ({ item }));
const { problem, perform } = useTask();

const head = computed(() => record.value?.meta?.heads.find(({ sha }) => sha === headSha));
const waiting = computed(() => live.value?.meta?.checks?.filter((check) => check.awaitsApproval) ?? []);
const obstacle = computed(() => {
  const now = live.value?.meta;
  if (!now || !head.value) return 'The sentinel has not read it yet.';
  if (now.pull?.headSha !== headSha) return 'It has new commits since you saw it. Look at it again.';
  const action = now.actions.find(({ id }) => id === 'approve-workflows');
  return action ? action.disabled : 'No workflow waits any more.';
});

// This has the sentinel read it, if it has not yet.
void perform(() => call('pulls.get', { item }));

function showChanges(): void {
  useOverlays().dialog = null;
  useNavigation().showItem(item, 'diff');
}
</script>

<template>
  <UiDialog
    :title="`Let the workflows of ${item} run?`"
    :description="`The forge runs the code of commit ${shortSha(headSha)}, which comes from a fork, on this repository's runners.`"
    confirm="Let them run"
    kind="attention"
    :disabled="obstacle"
    :submit="() => call('items.approveWorkflows', { item, headSha })"
  >
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <UiProgress v-else-if="!head" label="The sentinel is reading it" />
    <template v-else>
      <AlertList v-if="head.alerts.length > 0" :alerts="head.alerts" tabindex="0" />
      <p v-else class="muted">The sentinel has no alerts for this commit.</p>
      <UiNotice v-if="obstacle" tone="attention">{{ obstacle }}</UiNotice>
      <ul v-else aria-label="Waiting workflows">
        <li v-for="({ name, url }, index) in waiting" :key="index" class="row">
          <Workflow class="muted" />
          <span class="grow truncate">{{ name }}</span>
          <UiButton
            v-if="url"
            kind="quiet"
            small
            :aria-description="name"
            :action="() => desktop('openLink', { url })"
            >Open on the forge</UiButton
          >
        </li>
      </ul>
    </template>
    <template #aside><UiButton kind="quiet" :action="showChanges">See changes</UiButton></template>
  </UiDialog>
</template>
