import { createHash } from 'node:crypto';
import { record } from '../ledger/audit.ts';
import { releaseBackend } from '../ledger/backend-holds.ts';
import { readFlag, writeFlag } from '../ledger/flags.ts';
import type { Services } from '../services/services.ts';
import { backendHolds } from '../store/tables/agents.ts';

/** All that decides how a backend pays, bar its sign-in and the keychain, whose changes release it themselves. */
function setUpOf({ backends, ledger }: Services, id: string, env: NodeJS.ProcessEnv): string {
  const settings = backends.ids().includes(id) ? backends.settingsOf(id) : null;
  const name = settings?.kind === 'command' ? undefined : settings?.gateway;
  const gateway = name ? ledger.settings.current.gateways[name] : undefined;
  const keys = [...(settings?.pass_env ?? []), gateway?.key_env].map((variable) => variable && env[variable]);
  return createHash('sha256')
    .update(JSON.stringify([settings, gateway, keys]))
    .digest('hex');
}

/**
 * Releases a held backend once its settings, its gateway or its key differ from those that were refused.
 * Those are stored as a hash, because a key in the environment can only change while Skep is closed.
 */
export function releaseHoldsOnChange(services: Services): () => void {
  const { ledger } = services;
  const { db, store, settings } = ledger;
  let closed = false;

  async function compare(): Promise<void> {
    if (!settings.loaded || !db.select().from(backendHolds).get()) return;
    const env = await services.ownerEnv();
    if (closed) return;
    for (const { backend, since } of db.select().from(backendHolds).all()) {
      const flag = `refused:${backend}` as const;
      const refused = readFlag(store, flag);
      const current = `${since} ${setUpOf(services, backend, env)}`;
      if (!refused?.startsWith(`${since} `)) writeFlag(store, flag, current);
      else if (refused !== current) {
        releaseBackend(ledger, backend);
        const text = `Let ${backend} try again, because its settings or its key changed.`;
        record(ledger, { actor: 'skep', action: 'backend.released', text });
      }
    }
  }

  const follow = (): void =>
    void compare().catch((error: unknown) => ledger.log.error({ err: error }, 'Holds could not be checked'));
  const stops = [settings.onChange(follow), store.watch([backendHolds], follow)];
  follow();
  return () => {
    closed = true;
    stops.forEach((stop) => stop());
  };
}
