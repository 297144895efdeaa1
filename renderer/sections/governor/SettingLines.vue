<script setup lang="ts">
import { computed } from 'vue';
import type { SettingHit } from '#contract/search.ts';
import SettingLine from './SettingLine.vue';

/** `labels` names the settings to show, by key and in order. */
const { settings, labels } = defineProps<{ settings: SettingHit[]; labels: Record<string, string> }>();
const lines = computed(() =>
  Object.entries(labels).flatMap(([key, label]) =>
    settings.filter((setting) => setting.key === key).map((setting) => ({ setting, label })),
  ),
);
</script>

<template>
  <SettingLine v-for="{ setting, label } in lines" :key="setting.key" :setting="setting" :label="label" />
</template>
