import { defineStore } from 'pinia';
import { computed, ref, watch } from 'vue';
import { call } from '../bridge.ts';
import { useLiveView } from './live-view.ts';

function sum(counts: Record<string, number> = {}): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}

/** The views that the frame always shows. */
export const useOverview = defineStore('overview', () => {
  const summaryView = useLiveView('summary', () => ({}));
  const reposView = useLiveView('repos', () => ({}));
  const spendView = useLiveView('spend', () => ({}));
  const runsView = useLiveView('runs', () => ({ filter: 'live', limit: 200 }));

  const summary = computed(() => summaryView.data.value?.meta ?? null);
  const spend = computed(() => spendView.data.value?.meta ?? null);
  const repos = computed(() => reposView.data.value?.rows ?? []);
  const liveRuns = computed(() => runsView.data.value?.rows ?? []);
  const ready = computed(() => [summaryView, reposView, runsView].every((view) => view.data.value));
  const problem = computed(
    () => summaryView.problem.value ?? reposView.problem.value ?? runsView.problem.value,
  );

  const counts = computed(() => {
    const { items, runs, inbox } = summary.value ?? {};
    return {
      open: sum(items),
      runs: sum(runs),
      live: runs ? runs.queued + runs.working + runs['needs-you'] : 0,
      needYou: inbox?.waiting ?? 0,
    };
  });
  const withoutRepo = computed(() => (repos.value.length > 0 ? null : 'Add a repository first.'));

  // Painted at once, and rolled back if the engine refuses.
  const paused = ref(false);
  watch(
    () => summary.value?.paused ?? false,
    (stored) => (paused.value = stored),
  );
  async function togglePause(): Promise<void> {
    paused.value = !paused.value;
    try {
      await call('app.pause', { paused: paused.value });
    } catch (error) {
      paused.value = summary.value?.paused ?? false;
      throw error;
    }
  }

  return { summary, spend, repos, liveRuns, ready, problem, counts, withoutRepo, paused, togglePause };
});
