import type { Table } from 'drizzle-orm';
import { throttle } from 'es-toolkit';
import type { Store } from '../store/store.ts';

export interface Paced {
  tables: Table[];
  onChange(listener: () => void): () => void;
}

/** For a view that costs too much to read after every commit, and that also moves with the clock alone. */
export function paced(store: Store, tables: Table[], pace: { followMs: number; driftMs: number }): Paced {
  return {
    tables: [],
    onChange(listener) {
      const update = throttle(listener, pace.followMs);
      const stopWatching = store.watch(tables, update);
      const timer = setInterval(update, pace.driftMs).unref();
      return () => {
        stopWatching();
        clearInterval(timer);
        update.cancel();
      };
    },
  };
}
