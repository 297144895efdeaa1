import { EventEmitter } from 'node:events';
import { omitBy } from 'es-toolkit';
import { setSetting } from '../config/settings-file.ts';
import { parseInput } from '../contract/define.ts';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { CheckedInput } from '../contract/index.ts';
import { pushSettings } from '../contract/notice-settings.ts';
import { isToken } from '../credentials/token.ts';
import { record } from '../ledger/audit.ts';
import type { Services } from '../services/services.ts';
import type { PushMessage } from './push-message.ts';
import { sendPush, type PushTarget } from './push-sender.ts';

const KIND = 'push-token';
/** The last comes after an hour and a half, which outlasts a gap in the Wi-Fi. */
const RETRIES = 7;

function requireToken(token: string): string {
  if (isToken(token)) return token;
  throw new SkepError('invalid', 'The token for push holds spaces or other characters that no token has.');
}

/** Push to a phone. A stored token belongs to one address, so no edit of the settings can send it elsewhere. */
export class Push {
  readonly changes = new EventEmitter<{ change: [] }>();
  /** Why the last message did not arrive. */
  problem: string | null = null;
  readonly #services: Services;
  readonly #stopFollowing: () => void;
  /** Aborted when the settings for push change, which ends the retries that were meant for the old ones. */
  #sending = new AbortController();

  constructor(services: Services) {
    this.#services = services;
    const { settings } = services.ledger;
    let followed = JSON.stringify(settings.current.push);
    this.#stopFollowing = settings.onChange(() => {
      const present = JSON.stringify(settings.current.push);
      if (present === followed) return;
      followed = present;
      this.#sending.abort();
      this.#sending = new AbortController();
      this.#report(null);
    });
  }

  get isOn(): boolean {
    return this.#services.ledger.settings.current.push.service !== 'off';
  }

  get hasStoredToken(): boolean {
    const { address } = this.#services.ledger.settings.current.push;
    return address !== undefined && this.#services.credentials.vault.has(address, KIND);
  }

  /** In the background. What does not arrive still waits in the Inbox. */
  send(message: PushMessage): void {
    const { signal } = this.#sending;
    this.#deliver(message, RETRIES).catch((error: unknown) => {
      if (!signal.aborted) this.#services.ledger.log.warn(`A push was not delivered. ${messageOf(error)}`);
    });
  }

  test(): Promise<void> {
    return this.#deliver({ title: 'Skep', message: 'Push works. This is a test.', events: [] }, 0);
  }

  async save({ service, address, tokenEnv, token }: CheckedInput<'push.save'>): Promise<void> {
    const { ledger, credentials } = this.#services;
    if (token && tokenEnv)
      throw new SkepError('invalid', 'Give either a token or the variable that holds it.');
    if (token && !address) throw new SkepError('invalid', 'A token needs the address that it is for.');
    const given = omitBy({ service, address, token_env: tokenEnv }, (text) => text === '');
    const wanted = parseInput(pushSettings, given);
    const sealed = token ? await credentials.vault.seal(KIND, requireToken(token)) : null;
    const before = ledger.settings.current.push.address;
    ledger.settings.edit((document) => {
      for (const key of ['service', 'address', 'token_env'] as const)
        setSetting(document, ['push', key], wanted[key] ?? null);
    });
    if (before && (token === null || tokenEnv || before !== wanted.address))
      credentials.vault.remove(before, KIND);
    if (sealed) credentials.vault.save(wanted.address!, KIND, sealed);
    const text =
      service === 'off' ? 'Switched push off.' : `Set push to ${service} at ${new URL(address).host}.`;
    record(ledger, { actor: 'owner', action: 'push.changed', text });
  }

  close(): void {
    this.#stopFollowing();
    this.#sending.abort();
  }

  async #deliver(message: PushMessage, retries: number): Promise<void> {
    const { signal } = this.#sending;
    try {
      await sendPush(await this.#target(), message, { retries, signal });
      this.#report(null);
    } catch (error) {
      if (!signal.aborted && this.isOn) this.#report(messageOf(error));
      throw error;
    }
  }

  async #target(): Promise<PushTarget> {
    const { ledger, credentials, ownerEnv } = this.#services;
    const { service, address, token_env: variable } = ledger.settings.current.push;
    if (service === 'off' || !address)
      throw new SkepError('invalid', 'Push is off. Choose ntfy or a webhook first.');
    if (!variable) {
      const token = this.hasStoredToken ? await credentials.vault.read(address, KIND) : null;
      return { service, address, token };
    }
    const token = (await ownerEnv())[variable]?.trim();
    if (token) return { service, address, token: requireToken(token) };
    throw new SkepError(
      'invalid',
      `${variable} is not set, so push has no token. Set it and start Skep again.`,
    );
  }

  #report(problem: string | null): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.changes.emit('change');
  }
}
