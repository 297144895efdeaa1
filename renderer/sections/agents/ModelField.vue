<script setup lang="ts">
import { computed, shallowRef, useId, watch } from 'vue';
import { messageOf } from '#contract/errors.ts';
import type { GatewayTest } from '#contract/gateways.ts';
import { call } from '../../bridge.ts';
import UiField from '../../ui/UiField.vue';
import { counted } from '../../ui/words.ts';

/** Suggests the gateway's models, and takes any other name too. */
const { gateway } = defineProps<{ gateway: string | null; placeholder: string }>();
const emit = defineEmits<{ tested: [result: GatewayTest | null] }>();
const model = defineModel<string>({ required: true });
const listId = useId();
const found = shallowRef<Pick<GatewayTest, 'models' | 'detail'> | null>(null);

watch(
  () => gateway,
  async (name) => {
    found.value = null;
    emit('tested', null);
    if (!name) return;
    const result = await call('gateways.test', { gateway: name }).catch(messageOf);
    if (name !== gateway) return;
    found.value = typeof result === 'string' ? { models: null, detail: result } : result;
    if (typeof result !== 'string') emit('tested', result);
  },
  { immediate: true },
);

const hint = computed(() => {
  if (!gateway) return undefined;
  if (!found.value) return `Asking ${gateway} for its models.`;
  const { models, detail } = found.value;
  return models ? `${gateway} lists ${counted(models.length, 'model')}.` : detail;
});
</script>

<template>
  <UiField v-model="model" label="Model" mono :list="listId" :placeholder="placeholder" :hint="hint">
    <datalist :id="listId"><option v-for="name in found?.models" :key="name" :value="name" /></datalist>
  </UiField>
</template>
