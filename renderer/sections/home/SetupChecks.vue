<script setup lang="ts">
import { CircleAlert, CircleCheck, CircleDashed, CircleX, RefreshCw, UserRound } from '@lucide/vue';
import { computed } from 'vue';
import type { BackendStatus, HealthCheck } from '#contract/app.ts';
import { call } from '../../bridge.ts';
import type { Look } from '../../ui/command.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { isAboutAgent, useReadiness } from './readiness.ts';
import SetupLine from './SetupLine.vue';

const LOOKS: Record<BackendStatus['state'] | HealthCheck['state'], Look> = {
  ready: { label: 'Ready', icon: CircleCheck, tone: 'good' },
  'signed-out': { label: 'Signed out', icon: UserRound, tone: 'attention' },
  missing: { label: 'Missing', icon: CircleDashed, tone: 'neutral' },
  ok: { label: 'Passed', icon: CircleCheck, tone: 'good' },
  warning: { label: 'Warning', icon: CircleAlert, tone: 'neutral' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

const { onlyProblems } = defineProps<{ onlyProblems?: boolean }>();
const readiness = useReadiness();
const overlays = useOverlays();
const checks = computed(() =>
  readiness.found?.checks.filter((check) => !isAboutAgent(check) && !(onlyProblems && check.state === 'ok')),
);

async function signIn({ id, label }: BackendStatus): Promise<void> {
  const { terminal } = await call('backends.signIn', { backend: id });
  await overlays.showDialog(import('./SignInDialog.vue'), { label, terminal });
}

async function takeApiKey({ id }: BackendStatus): Promise<void> {
  await call('backends.useApiKey', { backend: id });
  await readiness.check();
}
</script>

<template>
  <section class="card" aria-label="This computer">
    <div class="row head">
      <h2 class="grow">This computer</h2>
      <UiButton kind="quiet" small :icon="RefreshCw" :pending="readiness.pending" :action="readiness.check"
        >Check again</UiButton
      >
    </div>
    <UiNotice v-if="readiness.problem" class="problem">{{ readiness.problem }}</UiNotice>
    <ul v-if="readiness.found">
      <SetupLine
        v-for="backend in readiness.found.backends"
        :key="backend.id"
        :name="backend.label"
        :look="LOOKS[backend.state]"
        :detail="backend.detail"
        :command="backend.state === 'missing' ? backend.installCommand : null"
      >
        <div v-if="backend.state === 'signed-out'" class="row">
          <UiButton v-if="backend.canSignIn" kind="attention" :action="() => signIn(backend)"
            >Sign in</UiButton
          >
          <UiButton
            v-if="backend.unusedKeyEnv"
            :tip="`Uses the key in ${backend.unusedKeyEnv}, which is billed by use`"
            :action="() => takeApiKey(backend)"
          >
            Use my API key
          </UiButton>
        </div>
      </SetupLine>
      <SetupLine
        v-for="check in checks"
        :key="check.id"
        :name="check.label"
        :look="LOOKS[check.state]"
        :detail="[check.detail, check.remedy].filter(Boolean).join(' ')"
        :command="check.command"
      />
    </ul>
    <UiProgress v-else-if="readiness.pending" label="Looking for agent CLIs" />
  </section>
</template>

<style scoped>
.head {
  height: 40px;
  padding: 0 8px 0 16px;
}
.problem {
  margin: 0 12px 12px;
}
</style>
