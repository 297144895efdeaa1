import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '../../../engine/config/home.ts';
import type { ItemFilter } from '../../../engine/contract/facets.ts';
import type { ForgeItem } from '../../../engine/forge/forge.ts';
import { repoNamed } from '../../../engine/ledger/lookup.ts';
import { keepStandings } from '../../../engine/ledger/standings.ts';
import { itemList } from '../../../engine/projects/item-list.ts';
import { saveItem } from '../../../engine/remotes/item-records.ts';
import { assembleServices, closeServices } from '../../../engine/services/assemble.ts';
import { repos } from '../../../engine/store/tables/repos.ts';
import { storeConfiguredRepos } from '../../../engine/sync/configured-repos.ts';
import { temporaryFolder } from '../../support/git.ts';

export const DAY = 86_400_000;
export const PULL = {
  headSha: 'a'.repeat(40),
  headRef: 'x',
  baseRef: 'main',
  fromFork: false,
  draft: false,
  mergeable: true,
};

/** The real store and derivation with a clock to set, two repositories, and nothing running. */
export function openLedger(api: object = {}) {
  const home = createHome(join(temporaryFolder(), 'skep'));
  const settings = {
    work: { exempt_labels: ['exempt'] },
    repos: [
      { name: 'acme/api', path: home.root, ...api },
      { name: 'acme/web', path: home.logs },
    ],
  };
  writeFileSync(home.settingsFile, JSON.stringify(settings));
  const clock = { now: Date.UTC(2030, 0, 1) };
  const services = assembleServices({ env: {}, now: () => clock.now }, home);
  const { ledger } = services;
  const standings = keepStandings(ledger.store, ledger.facts, ledger.now);
  storeConfiguredRepos(ledger);

  function list(filter: ItemFilter, folds: Record<string, boolean> = {}) {
    const { rows, meta } = itemList(ledger, { filter, folds, offset: 0, limit: 500 });
    return { ...meta, items: rows.filter((row) => 'item' in row) };
  }
  return {
    ledger,
    clock,
    list,
    numbers: (filter: ItemFilter) =>
      list(filter)
        .items.map(({ item }) => item.number)
        .sort((a, b) => a - b),
    markRead: () => ledger.store.write(() => ledger.db.update(repos).set({ syncedAt: clock.now }).run()),
    save(number: number, fields: Partial<ForgeItem> = {}, { repo = 'acme/api', trusted = true } = {}) {
      const item: ForgeItem = {
        ...{
          number,
          kind: fields.pull ? 'pr' : 'issue',
          state: 'open',
          title: 'Plain',
          body: '',
          author: 'ann',
        },
        ...{ labels: [], assignees: [], url: null, createdAt: clock.now, updatedAt: clock.now, pull: null },
        ...fields,
      };
      return saveItem(ledger, repoNamed(ledger, repo), item, trusted);
    },
    async [Symbol.asyncDispose]() {
      standings.close();
      await closeServices(services);
    },
  };
}
