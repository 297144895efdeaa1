import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { createHome } from '../../../engine/config/home.ts';
import { applyViewMessage } from '../../../engine/contract/live.ts';
import { startEngine } from '../../../engine/engine.ts';
import type { Engine } from '../../../engine/host.ts';
import { record } from '../../../engine/ledger/audit.ts';
import type { Ledger } from '../../../engine/ledger/ledger.ts';
import { assembleServices, closeServices } from '../../../engine/services/assemble.ts';
import { storeConfiguredRepos } from '../../../engine/sync/configured-repos.ts';
import { createRepository, temporaryFolder } from '../../support/git.ts';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export type Entry = Partial<Parameters<typeof record>[1]> & { at?: number };

/** A home with acme/api (id 1) and acme/web (id 2), whose log a test fills before it starts the real engine. */
export function openLogbook(env: Record<string, string> = {}) {
  const home = createHome(join(temporaryFolder(), 'skep'));
  const repos = ['acme/api', 'acme/web'].map((name) => ({ name, path: createRepository().path }));
  const clock = { now: new Date(2030, 5, 15, 12).getTime() };
  const host = {
    homeRoot: home.root,
    env: { PATH: process.env.PATH!, HOME: temporaryFolder(), TERM: 'xterm', ...env },
    now: () => clock.now,
    notify: () => {},
  };
  let engine: Engine | undefined;
  const configure = (settings: object = {}) =>
    writeFileSync(home.settingsFile, stringify({ repos, ...settings }));
  configure();

  async function withLedger(use: (ledger: Ledger) => unknown) {
    const services = assembleServices(host, home);
    storeConfiguredRepos(services.ledger);
    await use(services.ledger);
    await closeServices(services);
  }

  return {
    home,
    repos,
    clock,
    configure,
    withLedger,
    write: (entries: Entry[]) =>
      withLedger((ledger) =>
        ledger.store.write(() => {
          for (const { at = clock.now, ...entry } of entries)
            record(
              { ...ledger, now: () => at },
              { actor: 'skep', action: 'run.turn', text: 'Plain.', ...entry },
            );
        }),
      ),
    start: async () => (engine = await startEngine(host)),
    texts: async (filter: object = {}) =>
      (await engine!.call('audit.search', filter)).entries.map(({ text }) => text),
    follow(view: string, params: object) {
      const live = { data: null as any, stop: () => {} };
      live.stop = engine!.subscribe(view as never, params as never, (message: any) => {
        live.data = applyViewMessage(live.data, message);
      });
      return live;
    },
    [Symbol.asyncDispose]: async () => engine?.close(),
  };
}
