<script setup lang="ts">
import { ref, useId, watch } from 'vue';
import type { SettingEditor, SettingHit } from '#contract/search.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { saveSetting } from './save-setting.ts';

const UNSET = 'Default';
const HINTS: Partial<Record<SettingEditor['kind'], string>> = {
  number: 'Leave it empty for the default.',
  duration: 'Such as 30s, 5m or 2h. Leave it empty for the default.',
  amount: 'Such as 50 or 20M, or off for no limit. Leave it empty for the default.',
  hours: 'Leave it empty for none.',
};

const { setting, editor } = defineProps<{ setting: SettingHit; editor: SettingEditor }>();
const choices =
  editor.kind === 'choice' ? editor.choices : editor.kind === 'switch' ? ['true', 'false'] : undefined;
const typed = ref(setting.value ?? (choices ? UNSET : ''));
const problem = ref<string | null>(null);
const problemId = useId();
watch(typed, () => (problem.value = null));

async function save(): Promise<'stay' | void> {
  problem.value = await saveSetting(setting, choices && typed.value === UNSET ? '' : typed.value);
  if (problem.value) return 'stay';
  useOverlays().toast('The setting is saved.');
}
</script>

<template>
  <UiDialog
    title="Change a setting"
    :description="setting.description.replaceAll('`', '') || 'It is saved in skep.yaml and applies at once.'"
    confirm="Save setting"
    :submit="save"
  >
    <UiField
      v-model="typed"
      mono
      :label="setting.key"
      :options="choices && [...choices, UNSET]"
      :hint="HINTS[editor.kind]"
      :aria-invalid="problem !== null"
      :aria-errormessage="problem ? problemId : undefined"
    />
    <UiNotice v-if="problem" :id="problemId">{{ problem }}</UiNotice>
  </UiDialog>
</template>
