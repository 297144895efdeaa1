import { eq } from 'drizzle-orm';
import type { Store } from '../store/store.ts';
import { pausedRepos } from '../store/tables/governor.ts';
import { flags } from '../store/tables/state.ts';

type FlagName = typeof flags.$inferSelect.name;

export function readFlag({ db }: Store, name: FlagName): string | null {
  return db.select().from(flags).where(eq(flags.name, name)).get()?.value ?? null;
}

export function writeFlag(store: Store, name: FlagName, value: string | null): void {
  store.write(() => {
    store.db.delete(flags).where(eq(flags.name, name)).run();
    if (value !== null) store.db.insert(flags).values({ name, value }).run();
  });
}

export function isPaused(store: Store): boolean {
  return readFlag(store, 'paused') !== null;
}

export function isRepoPaused({ db }: Store, repoId: number): boolean {
  return db.select().from(pausedRepos).where(eq(pausedRepos.repoId, repoId)).get() !== undefined;
}
