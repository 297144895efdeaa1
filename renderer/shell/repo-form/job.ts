import { computed, onUnmounted, ref, type ComputedRef, type Ref } from 'vue';
import type { JobProgress } from '#contract/repos.ts';
import { call } from '../../bridge.ts';
import { useLiveView } from '../live-view.ts';

export interface JobHandle {
  /** Of the latest job. */
  id: Ref<string>;
  /** Null unless a job is under way. */
  progress: ComputedRef<JobProgress | null>;
  /** Gives null if it was cancelled. */
  run: <Result>(work: (job: string) => Promise<Result>) => Promise<Result | null>;
  cancel: () => Promise<void>;
}

/** One inspection or test at a time, which ends with the component that asked for it. */
export function useJob(): JobHandle {
  const id = ref<string>(crypto.randomUUID());
  const running = ref(false);
  const { data } = useLiveView('repoJob', () => ({ job: id.value }));
  let cancelled = false;

  async function run<Result>(work: (job: string) => Promise<Result>): Promise<Result | null> {
    [id.value, running.value, cancelled] = [crypto.randomUUID(), true, false];
    try {
      const result = await work(id.value);
      return cancelled ? null : result;
    } catch (error) {
      if (cancelled) return null;
      throw error;
    } finally {
      running.value = false;
    }
  }

  async function cancel(): Promise<void> {
    cancelled = true;
    if (running.value) await call('repos.cancel', { job: id.value });
  }

  onUnmounted(cancel);
  const progress = computed(() =>
    running.value ? (data.value?.meta ?? { stage: 'Starting', percent: null }) : null,
  );
  return { id, progress, run, cancel };
}
