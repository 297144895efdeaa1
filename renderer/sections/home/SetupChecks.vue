<script setup lang="ts">
import { CircleAlert, CircleCheck, CircleX, RefreshCw } from '@lucide/vue';
import { computed } from 'vue';
import type { HealthCheck } from '#contract/shared.ts';
import BackendLine from '../../shell/backends/BackendLine.vue';
import SetupLine from '../../shell/backends/SetupLine.vue';
import { useNavigation } from '../../shell/navigation.ts';
import type { Look } from '../../ui/command.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { useReadiness } from './readiness.ts';

const LOOKS: Record<HealthCheck['state'], Look> = {
  ok: { label: 'Passed', icon: CircleCheck, tone: 'good' },
  warning: { label: 'Warning', icon: CircleAlert, tone: 'neutral' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

const { onlyProblems } = defineProps<{ onlyProblems?: boolean }>();
const navigation = useNavigation();
const readiness = useReadiness();
const checks = computed(() => readiness.checks?.filter(({ state }) => !(onlyProblems && state === 'ok')));

// Nobody needs all of the CLIs, so one that is not installed gets a line only while work would go to it.
const shown = computed(() =>
  readiness.backends.filter(({ state, inUse, isDefault }) => state !== 'missing' || inUse || isDefault),
);
const others = computed(() =>
  new Intl.ListFormat('en').format(
    readiness.backends.filter((one) => !shown.value.includes(one)).map(({ label }) => label),
  ),
);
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
    <ul v-if="checks">
      <BackendLine v-for="backend in shown" :key="backend.id" :backend="backend" :all="readiness.backends" />
      <SetupLine
        v-for="check in checks"
        :key="check.id"
        :name="check.label"
        :look="LOOKS[check.state]"
        :detail="[check.detail, check.remedy].filter(Boolean).join(' ')"
        :command="check.command"
      />
      <li v-if="others" class="muted small others">
        Skep also runs {{ others }}.
        <button type="button" class="text-link" @click="navigation.go('agents', { tab: 'clis' })">
          CLIs and gateways
        </button>
      </li>
    </ul>
    <UiProgress v-else-if="readiness.pending" label="Looking for agent CLIs" />
  </section>
</template>

<style scoped>
.head {
  height: 40px;
  padding: 0 8px 0 16px;
}
.others {
  padding: 10px 16px;
  border-top: 1px solid var(--line);
}
.problem {
  margin: 0 12px 12px;
}
</style>
