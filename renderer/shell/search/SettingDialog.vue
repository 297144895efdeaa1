<script setup lang="ts">
import { ref, useId, watch } from 'vue';
import { messageOf } from '#contract/errors.ts';
import type { SettingEditor, SettingHit } from '#contract/search.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';

const UNSET = 'Default';
const HINTS: Partial<Record<SettingEditor['kind'], string>> = {
  number: 'Leave it empty for the default.',
  duration: 'Such as 30s, 5m or 2h. Leave it empty for the default.',
};

const { setting, editor } = defineProps<{ setting: SettingHit; editor: SettingEditor }>();
const choices =
  editor.kind === 'choice' ? editor.choices : editor.kind === 'switch' ? ['true', 'false'] : undefined;
const typed = ref(setting.value ?? UNSET);
const problem = ref<string | null>(null);
const problemId = useId();
watch(typed, () => (problem.value = null));

/** Text that is not a number is sent as it is, so that the schema says what is wrong with it. */
function valueOf(text: string): string | number | boolean | null {
  if (text === '' || (choices && text === UNSET)) return null;
  if (editor.kind === 'switch') return text === 'true';
  return editor.kind === 'number' && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

async function save(): Promise<'stay' | void> {
  try {
    await call('settings.set', { path: setting.path, value: valueOf(typed.value.trim()) });
    useOverlays().toast('The setting is saved.');
  } catch (error) {
    // The line and key that the message starts with are those of a file that was never written.
    problem.value = messageOf(error).replace(/^skep\.yaml, line \d+: \S+: /, '');
    return 'stay';
  }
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
