<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { NoticeStatus } from '#contract/notices.ts';
import { call } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';

const SERVICES = [
  { value: 'off', label: 'Off' },
  { value: 'ntfy', label: 'ntfy' },
  { value: 'webhook', label: 'Webhook' },
];

const { status } = defineProps<{ status: NoticeStatus }>();
const service = ref(status.push.service);
const address = ref(status.push.address ?? '');
const tokenEnv = ref(status.push.token_env ?? '');
const token = ref('');
const outcome = ref('');
const { pending, problem, perform } = useTask();

const keepsToken = computed(() => status.hasStoredToken && address.value === status.push.address);
const shownProblem = computed(() => problem.value?.replace(/^\w+: /, '') ?? status.pushProblem);
watch([service, address, tokenEnv], () => ([outcome.value, problem.value] = ['', null]));

/** A null `secret` removes the stored token. */
function save(
  isTested: boolean,
  secret: string | null | undefined = token.value || undefined,
): Promise<void> {
  outcome.value = '';
  return perform(async () => {
    const draft = { service: service.value, address: address.value, tokenEnv: tokenEnv.value };
    await call('push.save', { ...draft, token: secret });
    token.value = '';
    if (isTested) await call('push.test', {});
    outcome.value = isTested ? 'Saved, and the test was delivered.' : 'Saved.';
  });
}
</script>

<template>
  <div class="stack">
    <UiField
      v-model="service"
      label="Push to your phone"
      :options="SERVICES"
      hint="Each notification is also sent there. For a private or local repository it says only what kind of thing happened, with no name, title or text."
    />
    <template v-if="service !== 'off'">
      <UiField
        v-model="address"
        :label="service === 'ntfy' ? 'Topic address' : 'Webhook address'"
        mono
        :placeholder="service === 'ntfy' ? 'https://ntfy.sh/a-name-nobody-would-guess' : 'https://'"
      />
      <div class="pair">
        <UiField
          v-model="token"
          label="Token, if it needs one"
          type="password"
          mono
          :placeholder="keepsToken ? 'Kept in the keychain' : ''"
        />
        <UiField v-model="tokenEnv" label="Or the variable that holds it" mono />
      </div>
    </template>
    <div v-if="service !== 'off' || status.push.service !== 'off' || outcome" class="row">
      <UiButton :pending="pending" :action="() => save(false)">Save</UiButton>
      <UiButton v-if="service !== 'off'" :pending="pending" :action="() => save(true)"
        >Save and test</UiButton
      >
      <UiButton v-if="keepsToken" kind="quiet" :action="() => save(false, null)">Forget token</UiButton>
      <span class="muted small" role="status">{{ outcome }}</span>
    </div>
    <UiNotice v-if="shownProblem">{{ shownProblem }}</UiNotice>
  </div>
</template>

<style scoped>
.pair {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 10px;
}
</style>
