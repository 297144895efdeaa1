import { join } from 'node:path';
import { once } from 'es-toolkit';
import pino from 'pino';
import { BackendCatalog } from '../backends/catalog.ts';
import { Gateways } from '../backends/gateways.ts';
import { loginEnvironment } from '../backends/login-environment.ts';
import { storedTokens } from '../backends/stored-tokens.ts';
import type { Home } from '../config/home.ts';
import { locateInstallation } from '../config/installation.ts';
import { knownSecrets } from '../config/known-secrets.ts';
import { SettingsFile } from '../config/settings-file.ts';
import type { Settings } from '../contract/settings.ts';
import { Credentials } from '../credentials/credentials.ts';
import type { Host } from '../host.ts';
import { createFactReader } from '../ledger/fact-reader.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { Remotes } from '../remotes/remotes.ts';
import { openStore } from '../store/store.ts';
import { createProcesses } from '../terminal/client.ts';
import { writeShims } from '../workspaces/shims.ts';
import type { Services } from './services.ts';
import { createTextMask } from './text-mask.ts';

/** Opens the store and the settings and builds the adapters. Nothing is started. */
export function assembleServices(host: Pick<Host, 'env' | 'now' | 'keychain'>, home: Home): Services {
  const installation = locateInstallation();
  const store = openStore(home.database, installation.migrations);
  const settings = new SettingsFile(home.settingsFile);
  const log = pino(pino.destination({ dest: join(home.logs, 'skep.log'), mkdir: true, sync: true }));
  store.reportFaultsTo((error) => log.error({ err: error }, 'Work that follows a commit failed'));
  // What takes time to learn, such as the login shell's variables. No process is handed a secret before that.
  let lastKnown: string[] = [];
  const configuredSecrets = store.cached([], (current: Settings) => knownSecrets(current, host.env));
  const ledger: Ledger = {
    store,
    db: store.db,
    facts: createFactReader(store, () => settings.current),
    settings,
    log,
    now: () => host.now(),
    mask: createTextMask((): string[] => [
      ...configuredSecrets(settings.current),
      ...credentials.known(),
      ...gateways.heldKeys(),
      ...lastKnown,
      // Whoever knows an ntfy topic's or a webhook's address can use it.
      ...[settings.current.push.address ?? []].flat(),
    ]),
  };
  const ownerEnv = once(() => loginEnvironment(host.env));
  const credentials = new Credentials({ ledger, keychain: host.keychain, ownerEnv });
  const gateways = new Gateways(settings, credentials.vault, ownerEnv);
  const secrets = async (): Promise<string[]> =>
    (lastKnown = [
      ...knownSecrets(settings.current, await ownerEnv()),
      ...credentials.known(),
      ...(await gateways.knownKeys()),
      ...(await storedTokens(home)),
    ]);
  return {
    credentials,
    gateways,
    ledger,
    home,
    installation,
    ownerEnv,
    knownSecrets: secrets,
    shims: once(() => writeShims(home, installation)),
    remotes: new Remotes(ledger, home, credentials),
    processes: createProcesses({
      home,
      installation,
      ownerEnv,
      knownSecrets: secrets,
      logBytes: () => settings.current.logs.keep_mb * 2 ** 20,
    }),
    backends: new BackendCatalog(settings, {
      home,
      installation,
      ownerEnv,
      gateway: (name) => gateways.resolve(name),
    }),
  };
}

export async function closeServices({ processes, ledger }: Services): Promise<void> {
  ledger.settings.close();
  await processes.close();
  ledger.store.close();
}
