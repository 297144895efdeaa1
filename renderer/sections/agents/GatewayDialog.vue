<script setup lang="ts">
import { computed, reactive, shallowRef, watch } from 'vue';
import { GATEWAY_PRESETS, type GatewayDraft, type GatewayRow, type GatewayTest } from '#contract/gateways.ts';
import { GATEWAY_KINDS } from '#contract/settings.ts';
import { call } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiProgress from '../../ui/UiProgress.vue';
import TestResult from './TestResult.vue';

const KINDS = GATEWAY_KINDS.map((value) => ({ value, label: GATEWAY_PRESETS[value].label }));
const SOURCES = [
  { value: 'keychain', label: 'In the keychain' },
  { value: 'variable', label: 'In an environment variable' },
  { value: 'none', label: 'It needs none' },
];

const { saved } = defineProps<{ saved: GatewayRow | null }>();
const form = reactive({
  name: saved?.id ?? '',
  kind: saved?.kind ?? 'openrouter',
  url: saved?.url ?? '',
  source: saved?.keyEnv ? 'variable' : saved && !saved.hasStoredKey ? 'none' : 'keychain',
  key: '',
  keyEnv: saved?.keyEnv ?? '',
});
const result = shallowRef<GatewayTest | 'testing' | null>(null);

const usualUrl = computed(() => GATEWAY_PRESETS[form.kind].url);
const gateway = computed(() => form.name.trim() || form.kind);
const keepsKey = computed(() => saved?.hasStoredKey && (form.url.trim() || usualUrl.value) === saved.url);
const lacking = computed(() => {
  if (!form.url.trim() && !usualUrl.value) return 'Give its address.';
  if (form.source === 'variable' && !form.keyEnv.trim()) return 'Name the variable that holds the key.';
  return form.source === 'keychain' && !form.key.trim() && !keepsKey.value ? 'Enter the key.' : null;
});
const draft = computed((): GatewayDraft => ({
  kind: form.kind,
  url: form.url.trim() || undefined,
  keyEnv: form.source === 'variable' ? form.keyEnv : undefined,
  key: form.source === 'keychain' ? form.key.trim() || undefined : null,
}));

watch(draft, () => (result.value = null));
watch(
  () => form.kind,
  (kind) => {
    if (!saved && !form.key && form.source !== 'variable')
      form.source = kind === 'ollama' ? 'none' : 'keychain';
  },
);

async function test(): Promise<void> {
  const tried = draft.value;
  let found: GatewayTest | null = null;
  result.value = 'testing';
  try {
    found = await call('gateways.test', { gateway: gateway.value, draft: tried });
  } finally {
    if (tried === draft.value) result.value = found;
  }
}
</script>

<template>
  <UiDialog
    :title="saved ? `Gateway ${saved.id}` : 'Add a model gateway'"
    description="A server that a CLI can use in place of its own sign-in. Its key is never written to the settings file."
    :confirm="saved ? 'Save' : 'Add gateway'"
    :disabled="lacking"
    :submit="() => call(saved ? 'gateways.save' : 'gateways.add', { gateway, ...draft })"
  >
    <UiField v-model="form.kind" label="Kind" :options="KINDS" />
    <UiField v-if="!saved" v-model="form.name" label="Name" mono :placeholder="form.kind" />
    <UiField
      v-model="form.url"
      label="Address"
      mono
      :placeholder="usualUrl ?? 'https://models.example.com'"
    />
    <UiField v-model="form.source" label="Where its key is" :options="SOURCES" />
    <UiField
      v-if="form.source === 'keychain'"
      v-model="form.key"
      label="Key"
      type="password"
      autocomplete="off"
      mono
      :hint="keepsKey ? 'Leave it empty to keep the stored key.' : 'It is stored for this address only.'"
    />
    <UiField
      v-if="form.source === 'variable'"
      v-model="form.keyEnv"
      label="Variable"
      mono
      placeholder="GATEWAY_KEY"
    />
    <UiProgress v-if="result === 'testing'" label="Testing the connection" />
    <TestResult v-else-if="result" :result="result" />
    <template #aside>
      <UiButton :disabled="lacking" tip="Spends no tokens" :action="test">Test connection</UiButton>
    </template>
  </UiDialog>
</template>
