import { randomUUID } from 'node:crypto';
import type { DeviceCode, SignInResult } from '../contract/accounts.ts';
import { SkepError } from '../contract/errors.ts';
import type { Settings } from '../contract/settings.ts';
import type { Services } from '../services/services.ts';
import type { Target } from './server-address.ts';
import { signIn } from './sign-in.ts';

export function clientIdOf({ forges }: Settings, { forge }: Target): string | undefined {
  const settings = forge === null ? undefined : forges[forge];
  return settings?.kind === 'github' ? settings.client_id : undefined;
}

/** Signing in by a code in the browser, one at a time. */
export class DeviceSignIn {
  readonly #services: Services;
  #current: { flow: string; stop: AbortController; result: Promise<SignInResult> } | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  async start(target: Target): Promise<DeviceCode> {
    const clientId = clientIdOf(this.#services.ledger.settings.current, target);
    if (!clientId)
      throw new SkepError(
        'invalid',
        "Signing in by a code needs an OAuth App's client_id in this forge's entry in skep.yaml.",
      );
    await this.#services.credentials.vault.requireKeychain('token');
    this.cancel();
    const flow = randomUUID();
    const stop = new AbortController();
    const { signal } = stop;
    const shown = Promise.withResolvers<DeviceCode>();
    const finish = async (): Promise<SignInResult> => {
      const { tokenByDevice } = await import('./device-flow.ts');
      const token = await tokenByDevice({
        url: target.url,
        clientId,
        signal,
        onCode: (code) => shown.resolve({ flow, ...code }),
      });
      // The owner has just approved these permissions, and the token cannot be offered twice.
      return signIn(this.#services, target, { by: 'token', token }, { anyway: true, signal });
    };
    const result = new Promise<SignInResult>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(new SkepError('refused', 'The sign-in was cancelled.')));
      finish().then(resolve, reject);
    });
    result.catch(shown.reject);
    this.#current = { flow, stop, result };
    return shown.promise;
  }

  finish(flow: string): Promise<SignInResult> {
    if (this.#current?.flow === flow) return this.#current.result;
    throw new SkepError('not-found', 'That sign-in is over. Ask for a new code.');
  }

  cancel(flow: string | undefined = this.#current?.flow): void {
    if (this.#current?.flow === flow) this.#current?.stop.abort();
  }
}
