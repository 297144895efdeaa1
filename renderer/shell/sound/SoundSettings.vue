<script setup lang="ts">
import { onMounted, ref, useId, watch } from 'vue';
import type { SoundSettings } from '#contract/notice-settings.ts';
import { SOUND_IDS, type OwnSounds } from '#contract/sounds.ts';
import { call, desktop } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiNotice from '../../ui/UiNotice.vue';
import SettingSwitch from '../notifications/SettingSwitch.vue';
import SoundLine from './SoundLine.vue';
import { switchSound } from './switch.ts';

const { settings } = defineProps<{ settings: SoundSettings }>();
const own = ref<OwnSounds | null>(null);
const volume = ref(settings.volume);
const id = useId();
const { problem, perform } = useTask();

watch(
  () => settings.volume,
  (saved) => (volume.value = saved),
);
onMounted(() => perform(async () => (own.value = await desktop('listSounds', {}))));

async function saveVolume(): Promise<void> {
  await perform(() => call('settings.set', { path: ['sound', 'volume'], value: volume.value }));
  if (problem.value) volume.value = settings.volume;
}
</script>

<template>
  <div class="stack">
    <SettingSwitch :is-on="settings.enabled" :save="switchSound"><strong>Play sounds</strong></SettingSwitch>
    <div class="row">
      <label :for="id">Volume</label>
      <input :id="id" v-model.number="volume" class="grow" type="range" @change="saveVolume" />
      <span class="muted numeric level" aria-hidden="true">{{ volume }}</span>
    </div>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <ul v-if="own" class="card">
      <SoundLine v-for="sound in SOUND_IDS" :key="sound" v-model="own" :sound="sound" />
    </ul>
    <p class="muted small">
      Sounds also play with the window closed: at most two at a time, and none in quiet hours. A file of your
      own holds at most 4 MB, and its first ten seconds play.
    </p>
  </div>
</template>

<style scoped>
.level {
  width: 3ch;
  text-align: end;
}
</style>
