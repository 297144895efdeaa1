<script setup lang="ts">
import { computed } from 'vue';
import type { GatewayTest } from '#contract/gateways.ts';
import UiNotice from '../../ui/UiNotice.vue';

const HEADINGS: Record<GatewayTest['outcome'], string> = {
  ok: 'Connected.',
  unreachable: 'Unreachable.',
  tls: 'No secure connection.',
  redirect: 'Moved.',
  'wrong-key': 'Wrong key.',
  incompatible: 'Not a compatible API.',
};

const { result } = defineProps<{ result: GatewayTest }>();
const clis = computed(() => new Intl.ListFormat('en').format(result.clis));
</script>

<template>
  <UiNotice :tone="result.outcome === 'ok' ? 'neutral' : 'bad'">
    <strong>{{ HEADINGS[result.outcome] }}</strong> {{ result.detail }}
    <template v-if="clis">{{ clis }} can use it.</template>
  </UiNotice>
</template>
