<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import type { BackendRow } from '#contract/agents.ts';
import { CLI_PROTOCOLS, PROTOCOLS, type GatewayRow, type GatewayTest } from '#contract/gateways.ts';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import ModelField from './ModelField.vue';

const { clis, gateways, cli, via } = defineProps<{
  clis: BackendRow[];
  gateways: GatewayRow[];
  cli: string;
  /** The gateway to offer at first, in place of the CLI's present one. */
  via?: string;
}>();

const chosenId = ref(cli);
const chosen = computed(() => clis.find(({ id }) => id === chosenId.value)!);
const gateway = ref(via ?? chosen.value.gateway ?? '');
const model = ref('');
const tested = shallowRef<GatewayTest | null>(null);

// A model's name holds only where it was chosen.
watch(
  [chosen, gateway],
  () => (model.value = (gateway.value === (chosen.value.gateway ?? '') && chosen.value.model) || ''),
  { immediate: true },
);

const mismatch = computed(() => {
  const { kind, label } = chosen.value;
  if (kind === 'command' || tested.value?.outcome !== 'ok') return null;
  if (tested.value.protocols.includes(CLI_PROTOCOLS[kind])) return null;
  return `${label} needs the ${PROTOCOLS[CLI_PROTOCOLS[kind]]} API, which ${gateway.value} does not seem to speak.`;
});

function submit(): Promise<void> {
  const fields = { gateway: gateway.value || null, model: model.value.trim() || null };
  return call('backends.configure', { backend: chosenId.value, ...fields });
}
</script>

<template>
  <UiDialog
    title="Gateway and model"
    description="A CLI with a gateway sends every request there, and needs no sign-in."
    confirm="Save"
    :disabled="gateway && !model.trim() ? 'Name one of the gateway’s models.' : null"
    :submit="submit"
  >
    <UiField v-model="chosenId" label="CLI" :options="clis.map(({ id, label }) => ({ value: id, label }))" />
    <UiField
      v-model="gateway"
      label="Gateway"
      :options="[{ value: '', label: 'None: its own sign-in or key' }, ...gateways.map(({ id }) => id)]"
    />
    <ModelField
      v-model="model"
      :gateway="gateway || null"
      :placeholder="gateway ? 'As the gateway names it' : 'The CLI’s own choice'"
      @tested="tested = $event"
    />
    <UiNotice v-if="mismatch" tone="neutral">{{ mismatch }}</UiNotice>
  </UiDialog>
</template>
