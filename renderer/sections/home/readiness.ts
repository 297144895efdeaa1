import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import type { HealthCheck } from '#contract/shared.ts';
import { call } from '../../bridge.ts';
import { isUsable } from '../../shell/backends/remedies.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useOverview } from '../../shell/overview.ts';
import { useTask } from '../../ui/task.ts';

const AFTER_LAUNCH_MS = 1_000;

/** Whether this computer can run agents. The checks start programs, so they are never run on a timer. */
export const useReadiness = defineStore('readiness', () => {
  const { pending, problem, perform } = useTask();
  const { data } = useLiveView('backends', () => ({}));
  const backends = computed(() => data.value?.rows ?? []);
  const checks = shallowRef<HealthCheck[] | null>(null);

  const troubled = computed(() => {
    if (!checks.value) return problem.value !== null;
    return (
      !backends.value.some(({ state }) => state === 'ready') ||
      backends.value.some((backend) => backend.inUse && !isUsable(backend)) ||
      checks.value.some(({ state }) => state === 'failed')
    );
  });

  function check(): Promise<void> {
    return perform(async () => {
      const [found] = await Promise.all([
        call('app.doctor', { repos: false }),
        call('backends.list', { versions: false }),
      ]);
      // The live list of backends says the same, and offers the remedies.
      checks.value = found.filter(({ id }) => !id.startsWith('backend:'));
    });
  }

  const overview = useOverview();
  watch(() => overview.summary?.settingsProblem, check);
  // On first run the checks are the page. Otherwise they can wait until the page is up.
  setTimeout(() => void check(), overview.repos.length === 0 ? 0 : AFTER_LAUNCH_MS);

  return { backends, checks, pending, problem, troubled, check };
});
