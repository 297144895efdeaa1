import { isEqual } from 'es-toolkit';
import { computed, onUnmounted, ref, shallowRef, watch, type Ref, type ShallowRef } from 'vue';
import type { Diff } from '#contract/diff.ts';
import { messageOf, SkepError } from '#contract/errors.ts';
import type { RunDetail } from '#contract/runs.ts';
import { call } from '../../../bridge.ts';

/** Each reading starts git, so a busy agent's changes are read no more often than this. */
const REST_MS = 2_000;

export interface LiveDiff {
  diff: ShallowRef<Diff | null>;
  problem: Ref<string | null>;
  /** False until there is a first answer. */
  loaded: Ref<boolean>;
  /** While this is set, what is shown stays as it is. */
  held: Ref<boolean>;
  load: () => Promise<void>;
}

/** Null for a run that has changed nothing yet. */
function readDiff(run: string): Promise<Diff | null> {
  return call('runs.diff', { run }).catch((error: unknown) => {
    if (error instanceof SkepError && error.code === 'not-found') return null;
    throw error;
  });
}

/** Reads a run's changes while they are wanted, and again whenever the run has moved. */
export function useLiveDiff(run: Readonly<Ref<RunDetail | null>>, wanted: () => boolean): LiveDiff {
  const diff = shallowRef<Diff | null>(null);
  const problem = ref<string | null>(null);
  const loaded = ref(false);
  const held = ref(false);
  const busy = ref(false);
  const readAt = ref<string | null>(null);
  let rest: ReturnType<typeof setTimeout> | undefined;

  const moment = computed(() => {
    if (!run.value) return null;
    const { headSha, state, step, workspace, pulse } = run.value;
    return JSON.stringify([headSha, state, step, workspace, pulse.files, pulse.activeAt, pulse.tool]);
  });

  async function load(): Promise<void> {
    clearTimeout(rest);
    busy.value = true;
    readAt.value = moment.value;
    try {
      const next = await readDiff(run.value!.id);
      if (held.value) readAt.value = null;
      else if (!isEqual(next, diff.value)) diff.value = next;
      problem.value = null;
    } catch (error) {
      problem.value = messageOf(error);
    }
    loaded.value = true;
    rest = setTimeout(() => (busy.value = false), REST_MS);
  }

  // The owner may have edited the workspace, which no signal tells of.
  watch(wanted, () => (readAt.value = null));
  watch(
    () => wanted() && !held.value && !busy.value && moment.value !== null && moment.value !== readAt.value,
    (due) => due && void load(),
    { immediate: true },
  );
  onUnmounted(() => clearTimeout(rest));

  return { diff, problem, loaded, held, load };
}
