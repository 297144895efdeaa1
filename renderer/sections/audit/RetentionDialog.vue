<script setup lang="ts">
import { computed, ref } from 'vue';
import { KEEP_DAYS } from '#contract/audit-words.ts';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { formatCount } from '../../ui/words.ts';

const { days } = defineProps<{ days: number }>();
const typed = ref(String(days));
const wanted = computed(() => Number(typed.value));
const fault = computed(() =>
  Number.isInteger(wanted.value) && wanted.value >= KEEP_DAYS.least && wanted.value <= KEEP_DAYS.most
    ? null
    : `Give a whole number from ${KEEP_DAYS.least} to ${formatCount(KEEP_DAYS.most)}.`,
);
const shortens = computed(() => !fault.value && wanted.value < days);
</script>

<template>
  <UiDialog
    title="How long to keep entries"
    description="The history of each item and run is made of the same entries."
    :confirm="shortens ? 'Save and remove older' : 'Save'"
    :kind="shortens ? 'danger' : 'primary'"
    :disabled="fault"
    :submit="() => call('settings.set', { path: ['audit', 'keep_days'], value: wanted })"
  >
    <UiField v-model="typed" label="Days" inputmode="numeric" :hint="fault ?? undefined" />
    <UiNotice v-if="shortens" tone="neutral">
      Older entries are removed at once and for good. Export them first if you may need them.
    </UiNotice>
  </UiDialog>
</template>
