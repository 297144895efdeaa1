import { eq } from 'drizzle-orm';
import type { Ledger } from '../ledger/ledger.ts';
import { freeMirrorName, locationOf } from '../remotes/remotes.ts';
import { repos } from '../store/tables/repos.ts';

/** Gives every repository in the settings a row, and marks the others inactive. Nothing is deleted. */
export function storeConfiguredRepos(ledger: Ledger): void {
  const { db, store, settings } = ledger;
  if (!settings.loaded) return;
  store.write(() => {
    const known = db.select().from(repos).all();
    db.update(repos).set({ active: false }).run();
    for (const repo of settings.current.repos) {
      const { name, forge } = repo;
      const key = name.toLowerCase();
      const location = locationOf({ repo, server: settings.current.forges[forge] });
      const row = known.find((one) => one.key === key && one.forge === forge);
      if (row) {
        const cursor = row.location === location ? row.cursor : null;
        db.update(repos).set({ name, location, cursor, active: true }).where(eq(repos.id, row.id)).run();
      } else {
        db.insert(repos)
          .values({ name, key, forge, location, mirror: freeMirrorName(ledger, repo), active: true })
          .run();
      }
    }
  });
}
