import { throttle } from 'es-toolkit';
import { computed, ref, shallowRef, watch, type ComputedRef, type Ref, type ShallowRef } from 'vue';
import { messageOf } from '#contract/errors.ts';
import type { LogPage } from '#contract/logs.ts';
import { call } from '../../bridge.ts';
import { usePresence } from '../../ui/presence.ts';

const REFRESH_MS = 1_000;
/** A longer line is shown as several, so that no row is too large to lay out. */
const LINE = /[^\n]{1,5000}\n?|\n/gu;

export interface RunLogState {
  log: ShallowRef<LogPage | null>;
  lines: ComputedRef<string[]>;
  problem: Ref<string | null>;
  /** While true, new output turns the page. */
  isFollowing: Ref<boolean>;
  /** By default the last page. Never rejects. */
  show: (page?: number) => Promise<void>;
}

export function useRunLog(run: () => string): RunLogState {
  const presence = usePresence();
  const log = shallowRef<LogPage | null>(null);
  const lines = computed(() => log.value?.text.match(LINE) ?? []);
  const problem = ref<string | null>(null);
  const isFollowing = ref(true);
  let wanted: number | undefined;
  let lastRequest = 0;
  let reading = 0;
  let isStale = false;

  async function show(page?: number): Promise<void> {
    const request = ++lastRequest;
    wanted = page;
    isFollowing.value = page === undefined;
    reading++;
    try {
      const read = await call('logs.read', { run: run(), page });
      if (request === lastRequest) [log.value, problem.value] = [read, null];
    } catch (error) {
      if (request === lastRequest) problem.value = messageOf(error);
    } finally {
      reading--;
    }
    if (!isStale) return;
    isStale = false;
    refresh();
  }

  const refresh = throttle((): void => {
    // A slow read must be left to land.
    if (reading > 0) isStale = true;
    else void show(isFollowing.value ? undefined : (wanted ?? log.value?.page));
  }, REFRESH_MS);

  watch(
    run,
    () => {
      log.value = null;
      void show();
    },
    { immediate: true },
  );
  // The terminal's stream is only the sign that there is more to read.
  watch(
    [run, () => presence.visible],
    ([id, visible], _, onCleanup) => {
      if (!visible) return;
      const link = window.skep.attachTerminal(id, (event) => {
        if (event.type === 'data') link.acknowledge(event.data.length);
        refresh();
      });
      onCleanup(() => {
        link.close();
        refresh.cancel();
      });
    },
    { immediate: true },
  );

  return { log, lines, problem, isFollowing, show };
}
