<script setup lang="ts">
import { ref } from 'vue';
import type { GovernorStatus } from '#contract/governor.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { MODE_NAMES } from '../governor-words.ts';
import { refusalOf, settingValue } from '../search/save-setting.ts';

const RISING = ['quiet', 'busy', 'surge'] as const;
const PATH = ['governor', 'thresholds'];

const { thresholds } = defineProps<Pick<GovernorStatus, 'thresholds'>>();
const typed = ref(RISING.map((mode) => String(thresholds[mode])));
const problem = ref<string | null>(null);

async function save(): Promise<'stay' | void> {
  const counts = RISING.map(
    (mode, index) =>
      [mode, settingValue({ editor: { kind: 'number' } }, typed.value[index]!.trim())] as const,
  );
  problem.value = await refusalOf(call('settings.set', { path: PATH, value: Object.fromEntries(counts) }));
  if (problem.value) return 'stay';
}

async function reset(): Promise<void> {
  await call('settings.set', { path: PATH, value: null });
  useOverlays().dialog = null;
}
</script>

<template>
  <UiDialog
    title="Mode thresholds"
    description="The actionable items above which each mode begins. The defaults follow the level and the number of repositories; yours stay as you set them."
    confirm="Save thresholds"
    :submit="save"
  >
    <UiField v-for="(mode, index) in RISING" :key="mode" v-model="typed[index]!" :label="MODE_NAMES[mode]" />
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <template #aside><UiButton kind="quiet" :action="reset">Use the defaults</UiButton></template>
  </UiDialog>
</template>
