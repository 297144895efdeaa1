import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import type { BackendStatus, HealthCheck } from '#contract/app.ts';
import { call } from '../../bridge.ts';
import { useOverview } from '../../shell/overview.ts';
import { useTask } from '../../ui/task.ts';

const AFTER_LAUNCH_MS = 1_000;

/** These repeat what the list of backends says, for the ones in use. */
export function isAboutAgent({ id }: HealthCheck): boolean {
  return id.startsWith('backend:');
}

/** Whether this computer can run agents. Looking starts programs, so it is never done on a timer. */
export const useReadiness = defineStore('readiness', () => {
  const { pending, problem, perform } = useTask();
  const found = shallowRef<{ backends: BackendStatus[]; checks: HealthCheck[] } | null>(null);

  const troubled = computed(() => {
    if (!found.value) return problem.value !== null;
    const { backends, checks } = found.value;
    const hasAgent = backends.some(({ state }) => state === 'ready');
    return (
      !hasAgent ||
      checks.some((check) => check.state === 'failed' || (isAboutAgent(check) && check.state !== 'ok'))
    );
  });

  function check(): Promise<void> {
    return perform(async () => {
      const [backends, checks] = await Promise.all([
        call('backends.list', {}),
        call('app.doctor', { repos: false }),
      ]);
      found.value = { backends, checks };
    });
  }

  const overview = useOverview();
  const setUp = (): unknown[] => [
    overview.summary?.settingsProblem,
    overview.repos.map(({ backend }) => backend),
  ];
  watch(() => JSON.stringify(setUp()), check);
  // On first run the checks are the page. Otherwise they can wait until the page is up.
  setTimeout(() => void check(), overview.repos.length === 0 ? 0 : AFTER_LAUNCH_MS);

  return { found, pending, problem, troubled, check };
});
