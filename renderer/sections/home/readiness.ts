import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import type { BackendStatus, HealthCheck } from '#contract/app.ts';
import { call } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';

/** Whether this computer can run agents. Looking starts programs, so it is done once and then on request. */
export const useReadiness = defineStore('readiness', () => {
  const { pending, problem, perform } = useTask();
  const found = shallowRef<{ backends: BackendStatus[]; checks: HealthCheck[] } | null>(null);

  const hasAgent = computed(() => found.value?.backends.some(({ state }) => state === 'ready') ?? false);
  const troubled = computed(() => {
    if (!found.value) return problem.value !== null;
    return !hasAgent.value || found.value.checks.some(({ state }) => state === 'failed');
  });

  function check(): Promise<void> {
    return perform(async () => {
      const [backends, checks] = await Promise.all([call('backends.list', {}), call('app.doctor', {})]);
      found.value = { backends, checks };
    });
  }
  void check();

  return { found, pending, problem, hasAgent, troubled, check };
});
