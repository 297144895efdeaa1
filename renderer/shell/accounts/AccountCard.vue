<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import type { AccountStatus, ForgeRow } from '#contract/accounts.ts';
import { call } from '../../bridge.ts';
import { usePresence } from '../../ui/presence.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { clockTime, hostOf, knownQuotas, limitedUntil } from './forges.ts';
import MissingPermissions from './MissingPermissions.vue';

const { forge } = defineProps<{ forge: ForgeRow }>();
defineEmits<{ signIn: [] }>();

const METHODS: Record<ForgeRow['method'], string> = {
  gh: 'The gh command',
  keychain: 'A token in the keychain',
  variable: 'A token',
  app: 'A GitHub App',
};
const RESOURCES: Partial<Record<string, string>> = { core: 'requests', graphql: 'query points' };

const presence = usePresence();
const { pending, problem, perform } = useTask();
const account = shallowRef<AccountStatus | null>(null);
const leaving = ref(false);
const quotas = computed(() => knownQuotas(forge, presence.now));
const until = computed(() => limitedUntil(forge, presence.now));

watch(
  () => forge.signedIn,
  (signedIn) =>
    perform(async () => {
      account.value = null;
      leaving.value = false;
      if (signedIn) account.value = await call('accounts.check', { forge: forge.id });
    }),
  { immediate: true },
);
</script>

<template>
  <li class="stack card account" :aria-label="hostOf(forge)">
    <div class="row">
      <strong class="grow wrap">{{ hostOf(forge) }}</strong>
      <template v-if="leaving">
        <UiButton small :action="() => (leaving = false)">Stay signed in</UiButton>
      </template>
      <UiButton v-else small :kind="forge.signedIn ? 'plain' : 'attention'" :action="() => $emit('signIn')">
        {{ forge.signedIn ? 'Sign in again' : 'Sign in' }}
      </UiButton>
      <UiButton
        v-if="forge.signedIn"
        small
        :kind="leaving ? 'danger' : 'quiet'"
        :action="() => (leaving ? call('accounts.signOut', { forge: forge.id }) : (leaving = true))"
      >
        {{ leaving ? 'Forget this sign-in' : 'Sign out' }}
      </UiButton>
    </div>
    <dl class="facts">
      <dt>Account</dt>
      <dd class="wrap">
        {{ forge.signedIn ? (account?.login ?? (pending ? 'Checking…' : 'Unknown')) : 'Signed out' }}
      </dd>
      <template v-if="forge.signedIn">
        <dt>Signs in with</dt>
        <dd class="wrap">
          {{ METHODS[forge.method]
          }}<template v-if="forge.variable"
            >, from <code>{{ forge.variable }}</code></template
          >
        </dd>
      </template>
      <dt>Used for</dt>
      <dd>{{ counted(forge.repos, 'repository', 'repositories') }}</dd>
      <template v-if="forge.signedIn && forge.kind === 'github'">
        <dt>Quota left</dt>
        <dd class="numeric">
          <p v-for="{ resource, remaining, limit, resetAt } in quotas" :key="resource">
            {{ formatCount(remaining) }} of {{ formatCount(limit) }} {{ RESOURCES[resource] ?? resource }}
            <span v-if="resetAt" class="muted">· resets at {{ clockTime(resetAt) }}</span>
          </p>
          <template v-if="quotas.length === 0">Unknown</template>
        </dd>
      </template>
    </dl>
    <UiNotice v-if="until" tone="neutral"
      >Limited until {{ clockTime(until) }}. Skep carries on by itself then.</UiNotice
    >
    <UiNotice v-else-if="problem && forge.signedIn">{{ problem }}</UiNotice>
    <MissingPermissions v-if="account && forge.signedIn" :missing="account.missing" />
  </li>
</template>

<style scoped>
.account {
  gap: 8px;
  padding: 12px 14px;
}
</style>
