import { AsyncLocalStorage } from 'node:async_hooks';

export interface TransferWatcher {
  signal: AbortSignal;
  onPercent: (percent: number) => void;
}

const watchers = new AsyncLocalStorage<TransferWatcher>();

/** Follows, and can stop, the fetches that `work` makes through any forge, and no one else's. */
export function watchTransfers<Result>(watcher: TransferWatcher, work: () => Result): Result {
  return watchers.run(watcher, work);
}

/** The options with which a fetch reports to its watcher, if it has one. */
export function transferOptions(): { signal?: AbortSignal; onStderr?: (text: string) => void } {
  const watcher = watchers.getStore();
  if (!watcher) return {};
  return {
    signal: watcher.signal,
    onStderr(text) {
      const last = [...text.matchAll(/(?:Receiving|Unpacking) objects: +(\d+)%/g)].at(-1);
      if (last) watcher.onPercent(Number(last[1]));
    },
  };
}
