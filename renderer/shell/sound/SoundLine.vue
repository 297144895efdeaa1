<script setup lang="ts">
import { Play, RotateCcw } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { MAX_SOUND_BYTES, SOUNDS, type OwnSounds, type Sound } from '#contract/sounds.ts';
import { desktop } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';

const { sound } = defineProps<{ sound: Sound }>();
const own = defineModel<OwnSounds>({ required: true });
const picker = useTemplateRef('picker');
const { pending, problem, perform } = useTask();

const source = computed(() => {
  const file = own.value[sound];
  if (!file) return `Built in: ${SOUNDS[sound].builtIn}`;
  return file.isBroken ? `${file.name} cannot be played, so the built-in sound is` : file.name;
});

async function preview(): Promise<void> {
  own.value = await desktop('previewSounds', { sounds: [sound] });
}

function use(chosen: File | null): Promise<void> {
  return perform(async () => {
    if (chosen && chosen.size > MAX_SOUND_BYTES)
      throw new Error(`${chosen.name} is larger than 4 MB. Choose a smaller file.`);
    const file = chosen && { name: chosen.name, data: await chosen.bytes() };
    own.value = await desktop('setSound', { sound, file });
  });
}

async function pick(): Promise<void> {
  const input = picker.value!;
  if (input.files?.[0]) await use(input.files[0]);
  // Or the same file, once mended, would be no change.
  input.value = '';
}
</script>

<template>
  <li class="stack" :aria-label="SOUNDS[sound].label">
    <div class="row">
      <div class="grow">
        <strong>{{ SOUNDS[sound].label }}</strong>
        <p class="muted small wrap">{{ source }}</p>
      </div>
      <UiButton small :icon="Play" :action="preview">Play</UiButton>
      <UiButton small :pending="pending" :action="() => picker?.click()">Choose file…</UiButton>
      <UiButton
        small
        kind="quiet"
        label="Reset to built-in"
        :icon="RotateCcw"
        :disabled="own[sound] ? null : 'This is the built-in sound.'"
        :action="() => use(null)"
      />
      <input ref="picker" type="file" accept="audio/*" hidden @change="pick" />
    </div>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
  </li>
</template>

<style scoped>
li {
  gap: 8px;
  padding: 10px 12px;
}
li + li {
  border-top: 1px solid var(--line);
}
</style>
