import { onScopeDispose, shallowReactive, watch } from 'vue';
import type { Hunk, Inked, Inks } from './inks.ts';

/** A grammar can backtrack without end. Its hunk then stays plain, and the others get a new worker. */
const PATIENCE_MS = 10_000;
const PATIENCE_MS_PER_CHARACTER = 0.025;

/** Starting a worker takes longer than colouring a screen, so one waits this long for the next diff. */
const SPARE_MS = 60_000;

let spare: { worker: Worker; expiry: ReturnType<typeof setTimeout> } | null = null;

function takeSpare(): Worker | undefined {
  const taken = spare;
  spare = null;
  clearTimeout(taken?.expiry);
  return taken?.worker;
}

function keepSpare(worker: Worker): void {
  takeSpare()?.terminate();
  spare = { worker, expiry: setTimeout(() => takeSpare()?.terminate(), SPARE_MS) };
}

/** Colours the hunks on screen in a worker, one at a time, so that those scrolled past are never started. */
export function useInks(onScreen: () => Hunk[]): (hunk: Hunk) => Inks | null {
  const known = shallowReactive(new WeakMap<Hunk, Inks | null>());
  let worker: Worker | null = null;
  let deadline: ReturnType<typeof setTimeout> | undefined;

  function stop(): void {
    clearTimeout(deadline);
    if (worker) worker.onmessage = worker.onerror = null;
    if (worker && !deadline) keepSpare(worker);
    else worker?.terminate();
    worker = null;
  }

  function startNext(): void {
    const hunk = onScreen().find((hunk) => !known.has(hunk));
    if (!hunk || deadline) return;
    const finish = (inks: Inks | null): void => {
      if (!inks) stop();
      clearTimeout(deadline);
      deadline = undefined;
      known.set(hunk, inks ?? known.get(hunk) ?? null);
      startNext();
    };
    worker ??= takeSpare() ?? new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<Inked>) =>
      data.isWhole ? finish(data.inks) : known.set(hunk, data.inks);
    worker.onerror = () => finish(null);
    deadline = setTimeout(() => finish(null), PATIENCE_MS + hunk.text.length * PATIENCE_MS_PER_CHARACTER);
    worker.postMessage(hunk);
  }

  watch(onScreen, startNext, { immediate: true, flush: 'post' });
  onScopeDispose(stop);
  return (hunk) => known.get(hunk) ?? null;
}
