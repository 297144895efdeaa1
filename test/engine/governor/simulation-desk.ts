import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { pino } from 'pino';
import { stringify } from 'yaml';
import { locateInstallation } from '../../../engine/config/installation.ts';
import { setSetting, SettingsFile } from '../../../engine/config/settings-file.ts';
import type { Laptop } from '../../../engine/contract/governor.ts';
import { Governor } from '../../../engine/governor/governor.ts';
import { createFactReader } from '../../../engine/ledger/fact-reader.ts';
import { keepStandings } from '../../../engine/ledger/standings.ts';
import { workRulesOf } from '../../../engine/policy/work-rules.ts';
import { Store } from '../../../engine/store/store.ts';
import { items } from '../../../engine/store/tables/items.ts';
import { repos } from '../../../engine/store/tables/repos.ts';
import { storeConfiguredRepos } from '../../../engine/sync/configured-repos.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The real governor, derivation and store, with a clock, a laptop and backends that the test sets. */
export class Desk {
  /** A Monday, at midnight here. */
  time = new Date(2027, 0, 4).getTime();
  laptop: Laptop = {
    onBattery: false,
    batteryPercent: null,
    online: true,
    load: null,
    freeMemoryMb: null,
    freeDiskMb: null,
    wokeAt: null,
  };
  missingBackends: string[] = [];
  surveySkip = (): string | null => null;
  readonly folder = mkdtempSync(join(tmpdir(), 'skep-desk-'));
  readonly statements: string[] | null;
  readonly sqlite;
  readonly ledger;
  readonly standings;
  governor!: Governor;
  #lastNumber = 0;

  constructor(config: object, { traced = false } = {}) {
    const path = join(this.folder, 'skep.yaml');
    writeFileSync(
      path,
      stringify({ forges: { home: { kind: 'gitea', url: 'http://127.0.0.1:1' } }, ...config }),
    );
    const settings = new SettingsFile(path);
    if (settings.problem) throw new Error(settings.problem);
    this.statements = traced ? [] : null;
    this.sqlite = new Database(
      ':memory:',
      traced ? { verbose: (text) => this.statements!.push(String(text)) } : {},
    );
    const store = new Store(this.sqlite, locateInstallation().migrations);
    const facts = createFactReader(store, () => settings.current);
    this.ledger = {
      store,
      db: store.db,
      facts,
      settings,
      now: () => this.time,
      mask: (text) => text,
      log: pino({ enabled: false }),
    };
    this.standings = keepStandings(store, facts, this.ledger.now);
    storeConfiguredRepos(this.ledger);
    this.sync();
    this.restart();
  }

  restart() {
    this.governor?.close();
    this.governor = new Governor(this.ledger, {
      laptop: () => this.laptop,
      labelOf: (backend) => backend,
      requireReady: async (_repoId, backend) => {
        if (this.missingBackends.includes(backend)) throw new Error(`${backend} is not installed.`);
      },
      surveySkip: async () => this.surveySkip(),
    });
  }

  sync() {
    const { store, db } = this.ledger;
    store.write(() => db.update(repos).set({ syncedAt: this.time }).run());
  }

  async set(path: (string | number)[], value: unknown) {
    this.ledger.settings.edit((document) => setSetting(document, path, value));
    await this.followRules();
  }

  followRules() {
    const { current } = this.ledger.settings;
    return this.standings.followRules(
      JSON.stringify(current.repos.map(({ name }) => workRulesOf(current, name))),
    );
  }

  addItem(fields: Partial<typeof items.$inferInsert> & { repoId: number }) {
    const { store, db } = this.ledger;
    const number = ++this.#lastNumber;
    const row = {
      kind: 'issue',
      number,
      state: 'open',
      title: `Fault ${number}`,
      body: '',
      author: 'owner',
      authorTrusted: true,
      digest: String(number),
      labels: [],
      assignees: [],
      createdAt: this.time,
      updatedAt: this.time,
      ...fields,
    } satisfies typeof items.$inferInsert;
    return store.write(() => Number(db.insert(items).values(row).run().lastInsertRowid));
  }

  /** Passes for as long as the running governor would be woken: by the end of a look, or by a run that it put back. */
  async settle() {
    for (let passes = 0; passes < 20; passes += 1) {
      const decision = this.governor.pass();
      const hasLooked = await this.governor.looked();
      const waiting = new Set(decision.waits.map(({ run }) => run));
      if (!hasLooked && decision.orders.every((order) => order.do === 'start' || waiting.has(order.run)))
        return decision;
    }
    throw new Error('The governor does not come to rest.');
  }

  close() {
    this.governor.close();
    this.standings.close();
    this.ledger.settings.close();
    this.ledger.store.close();
    rmSync(this.folder, { recursive: true });
  }
}
