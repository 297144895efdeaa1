<script setup lang="ts">
import { Pencil, Trash2 } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import { GATEWAY_PRESETS, type GatewayRow, type GatewayTest } from '#contract/gateways.ts';
import { call } from '../../bridge.ts';
import { askFirst } from '../../shell/questions.ts';
import { menuListeners, type Menu } from '../../ui/overlays/menu.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import { editGateway } from './dialogs.ts';
import TestResult from './TestResult.vue';

const { gateway } = defineProps<{ gateway: GatewayRow; offer: () => unknown }>();
const result = shallowRef<GatewayTest | null>(null);

const users = computed(() => gateway.usedBy.map(({ label }) => label).join(', '));
const facts = computed(() => {
  const { kind, keyEnv, hasStoredKey } = gateway;
  const key = keyEnv ? `key in ${keyEnv}` : hasStoredKey ? 'key in the keychain' : 'no key';
  return [GATEWAY_PRESETS[kind].label, key, users.value ? `used by ${users.value}` : 'not used yet'].join(
    ' · ',
  );
});

const menu = computed((): Menu => ({
  label: `Actions for ${gateway.id}`,
  commands: [
    { label: 'Edit', icon: Pencil, run: () => editGateway(gateway) },
    {
      label: 'Remove',
      icon: Trash2,
      danger: true,
      disabled: users.value ? `It is used by ${users.value}.` : null,
      run: () =>
        askFirst({
          title: `Remove ${gateway.id}?`,
          description: 'Skep forgets its address and any key that it has stored for it.',
          confirm: 'Remove gateway',
          submit: () => call('gateways.remove', { gateway: gateway.id }),
        }),
    },
  ],
}));

watch(
  () => gateway,
  () => (result.value = null),
);

async function test(): Promise<void> {
  result.value = null;
  result.value = await call('gateways.test', { gateway: gateway.id });
}
</script>

<template>
  <li class="stack" :aria-label="gateway.id" v-on="menuListeners(() => menu)">
    <div class="row line">
      <div class="grow wrap text">
        <p>
          <strong>{{ gateway.id }}</strong> <span class="mono muted">{{ gateway.url }}</span>
        </p>
        <p class="muted small">{{ facts }}</p>
      </div>
      <UiButton tip="Spends no tokens" :action="test">Test connection</UiButton>
      <UiButton :action="offer">Use with a CLI</UiButton>
      <UiMenuButton :menu="menu" />
    </div>
    <TestResult v-if="result" :result="result" />
  </li>
</template>

<style scoped>
li {
  gap: 8px;
  padding: 10px 16px;
  border-top: 1px solid var(--line);
}
.line {
  flex-wrap: wrap;
}
.text {
  flex-basis: 240px;
}
strong {
  margin-right: 4px;
  font-weight: 540;
}
</style>
