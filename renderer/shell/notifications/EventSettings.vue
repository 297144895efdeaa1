<script setup lang="ts">
import { computed, ref } from 'vue';
import { INBOX_KINDS } from '#contract/inbox-kinds.ts';
import type { NewsKind, NoticeKind, NotificationSettings } from '#contract/notice-settings.ts';
import { call } from '../../bridge.ts';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { refusalOf } from '../search/save-setting.ts';
import SettingSwitch from './SettingSwitch.vue';
import TestNotification from './TestNotification.vue';

const NEWS: Record<NewsKind, string> = {
  merged: 'A pull request merged',
  opened: 'An issue or pull request opened',
  finished: 'A run finished',
};
const GROUPS: Record<string, Partial<Record<NoticeKind, string>>> = {
  'What waits for you': INBOX_KINDS,
  News: NEWS,
};

const { settings } = defineProps<{ settings: NotificationSettings }>();
const problem = ref<string | null>(null);

const clock = (minute: number): string => new Date(minute * 60_000).toISOString().slice(11, 16);
const from = ref(clock(settings.quiet_hours?.from ?? 22 * 60));
const to = ref(clock(settings.quiet_hours?.to ?? 7 * 60));
const zones = computed(() => [
  { value: '', label: `This computer's (${Intl.DateTimeFormat().resolvedOptions().timeZone})` },
  ...new Set([...Intl.supportedValuesOf('timeZone'), 'UTC', settings.time_zone ?? 'UTC']),
]);

function set(path: string[], value: string | boolean | null): Promise<void> {
  return call('settings.set', { path: ['notifications', ...path], value });
}

function setQuiet(isOn: boolean): Promise<void> {
  return set(['quiet_hours'], isOn ? `${from.value}-${to.value}` : null);
}

async function saveHours(): Promise<void> {
  // A time that is half typed reads as empty.
  if (!from.value || !to.value) return;
  problem.value =
    from.value === to.value
      ? 'Quiet hours must end at another time than they begin.'
      : await refusalOf(setQuiet(true));
}

async function saveZone(zone: string): Promise<void> {
  problem.value = await refusalOf(set(['time_zone'], zone || null));
}
</script>

<template>
  <div class="stack">
    <fieldset v-for="(kinds, name) in GROUPS" :key="name">
      <legend>{{ name }}</legend>
      <SettingSwitch
        v-for="(label, kind) in kinds"
        :key="kind"
        :is-on="settings.events[kind]"
        :save="(isOn) => set(['events', kind], isOn)"
        >{{ label }}</SettingSwitch
      >
    </fieldset>
    <SettingSwitch :is-on="settings.quiet_hours !== undefined" :save="setQuiet"
      ><strong>Quiet hours</strong
      ><span class="muted small">Silence, and one summary afterwards</span></SettingSwitch
    >
    <div v-if="settings.quiet_hours" class="hours">
      <UiField v-model="from" label="From" type="time" @change="saveHours" />
      <UiField v-model="to" label="Until" type="time" @change="saveHours" />
      <UiField
        label="Time zone"
        :model-value="settings.time_zone ?? ''"
        :options="zones"
        @update:model-value="saveZone"
      />
    </div>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <TestNotification />
  </div>
</template>

<style scoped>
fieldset {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 5px 12px;
  margin: 0;
  padding: 0;
  border: 0;
}
legend {
  padding: 0 0 5px;
  font-weight: 600;
}
.hours {
  display: grid;
  grid-template-columns: 120px 120px 1fr;
  gap: 10px;
}
</style>
