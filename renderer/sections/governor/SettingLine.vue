<script setup lang="ts">
import { ref, useId } from 'vue';
import type { SettingHit } from '#contract/search.ts';
import { saveSetting } from '../../shell/search/save-setting.ts';
import UiNotice from '../../ui/UiNotice.vue';
import SavedInput from './SavedInput.vue';

const { setting } = defineProps<{ label: string; setting: SettingHit }>();
const problem = ref<string | null>(null);
const id = useId();

async function choose({ target }: Event): Promise<void> {
  const control = target as HTMLInputElement;
  const isSwitch = control.type === 'checkbox';
  problem.value = await saveSetting(setting, isSwitch ? String(control.checked) : control.value);
  if (problem.value)
    Object.assign(control, isSwitch ? { checked: setting.value === 'true' } : { value: setting.value });
}
</script>

<template>
  <div class="row">
    <div class="grow">
      <label :for="id">{{ label }}</label>
      <p :id="`${id}-about`" class="muted small">{{ setting.description.replaceAll('`', '') }}</p>
    </div>
    <input
      v-if="setting.editor?.kind === 'switch'"
      :id="id"
      type="checkbox"
      :checked="setting.value === 'true'"
      :aria-describedby="`${id}-about`"
      @change="choose"
    />
    <select
      v-else-if="setting.editor?.kind === 'choice'"
      :id="id"
      class="text-box"
      :value="setting.value"
      :aria-describedby="`${id}-about`"
      @change="choose"
    >
      <option v-for="choice in setting.editor.choices" :key="choice">{{ choice }}</option>
    </select>
    <SavedInput
      v-else
      :id="id"
      v-model:problem="problem"
      placeholder="None"
      :value="setting.value ?? ''"
      :save="(text) => saveSetting(setting, text)"
      :aria-describedby="`${id}-about`"
      :aria-errormessage="problem ? `${id}-problem` : undefined"
    />
  </div>
  <UiNotice v-if="problem" :id="`${id}-problem`">{{ problem }}</UiNotice>
</template>

<style scoped>
.text-box {
  flex: none;
  width: 112px;
}
</style>
