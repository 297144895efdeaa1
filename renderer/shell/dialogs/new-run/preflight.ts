import { ref, shallowRef, watch, type Ref, type ShallowRef } from 'vue';
import { messageOf } from '#contract/errors.ts';
import type { CallInput } from '#contract/index.ts';
import type { Preflight } from '#contract/runs.ts';
import { call } from '../../../bridge.ts';

/** A check starts programs, so it waits for a pause in the typing. */
const PAUSE_MS = 200;

export type Work = CallInput<'runs.preflight'>;

export interface LivePreflight {
  /** While `pending`, this is about earlier choices. */
  result: ShallowRef<Preflight | null>;
  pending: Ref<boolean>;
  problem: Ref<string | null>;
  again: () => void;
}

export function usePreflight(work: Readonly<Ref<Work>>): LivePreflight {
  const result = shallowRef<Preflight | null>(null);
  const pending = ref(true);
  const problem = ref<string | null>(null);
  const rounds = ref(0);

  watch(
    [() => JSON.stringify(work.value), rounds],
    (_, __, onCleanup) => {
      let current = true;
      pending.value = true;
      const timer = setTimeout(async () => {
        const [found, failure] = await call('runs.preflight', work.value).then(
          (reply) => [reply, null] as const,
          (error) => [null, messageOf(error)] as const,
        );
        if (current) [result.value, problem.value, pending.value] = [found, failure, false];
      }, PAUSE_MS);
      onCleanup(() => {
        current = false;
        clearTimeout(timer);
      });
    },
    { immediate: true },
  );

  return { result, pending, problem, again: () => void rounds.value++ };
}
