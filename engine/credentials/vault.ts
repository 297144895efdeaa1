import { and, eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { ForgeSettings } from '../contract/settings.ts';
import type { Keychain } from '../host.ts';
import type { Store } from '../store/store.ts';
import { secrets } from '../store/tables/forge-state.ts';

export type SecretKind = typeof secrets.$inferSelect.kind;

const WITHOUT_KEYCHAIN: Record<SecretKind, string> = {
  token: 'Name a variable that holds the token (token_env), or on GitHub use the gh command (auth: gh).',
  'app-key': 'Name a variable that holds the private key (app_key_env).',
  'gateway-key': 'Name a variable that holds the key (key_env).',
  'push-token': 'Name a variable that holds the token (token_env).',
};

/** The secret that these settings take from the keychain, if any. */
export function storedKindOf(settings: ForgeSettings): SecretKind | null {
  if (settings.token_env || settings.auth === 'gh') return null;
  if (settings.auth === 'app') return settings.app_key_env ? null : 'app-key';
  return 'token';
}

/** Secrets at rest: rows that only the system's keychain can open. */
export class Vault {
  readonly #store: Store;
  readonly #keychain: Keychain | undefined;
  readonly #opened = new Map<string, string>();

  constructor(store: Store, keychain: Keychain | undefined) {
    this.#store = store;
    this.#keychain = keychain;
  }

  /** Why no secret can be kept here, or null. Asking may make the system prompt the owner. */
  async problem(): Promise<string | null> {
    if (!this.#keychain) return 'Skep has no keychain outside its window, as under `skep serve`.';
    return (await this.#keychain.isAvailable())
      ? null
      : 'This computer has no keychain that Skep can use, or it is locked, and Skep stores no secret in clear.';
  }

  async requireKeychain(kind: SecretKind): Promise<Keychain> {
    const problem = await this.problem();
    if (problem) throw new SkepError('invalid', `${problem} ${WITHOUT_KEYCHAIN[kind]}`);
    return this.#keychain!;
  }

  has(url: string, kind: SecretKind): boolean {
    return this.#sealed(url, kind) !== undefined;
  }

  async read(url: string, kind: SecretKind): Promise<string> {
    const sealed = this.#sealed(url, kind);
    if (!sealed) {
      if (!this.#keychain) await this.requireKeychain(kind);
      throw new SkepError('invalid', `You are not signed in to ${url}. Sign in under Accounts.`);
    }
    const id = sealed.toString('base64');
    if (!this.#opened.has(id)) this.#opened.set(id, await this.#open(url, kind, sealed));
    return this.#opened.get(id)!;
  }

  /** Whether this very secret is stored for the address. One that cannot be opened is not. */
  async holds(url: string, kind: SecretKind, secret: string): Promise<boolean> {
    return this.has(url, kind) && (await this.read(url, kind).catch(() => null)) === secret;
  }

  /** Apart from `save`, so that a keychain that refuses does so before anything else has changed. */
  async seal(kind: SecretKind, secret: string): Promise<Buffer> {
    return (await this.requireKeychain(kind)).encrypt(secret);
  }

  save(url: string, kind: SecretKind, sealed: Buffer): void {
    this.#store.write(() =>
      this.#store.db
        .insert(secrets)
        .values({ url, kind, sealed })
        .onConflictDoUpdate({ target: [secrets.url, secrets.kind], set: { sealed } })
        .run(),
    );
  }

  remove(url: string, kind: SecretKind): void {
    this.#store.write(() => this.#store.db.delete(secrets).where(keyed(url, kind)).run());
  }

  #sealed(url: string, kind: SecretKind): Buffer | undefined {
    return this.#store.db.select().from(secrets).where(keyed(url, kind)).get()?.sealed;
  }

  async #open(url: string, kind: SecretKind, sealed: Buffer): Promise<string> {
    const keychain = await this.requireKeychain(kind);
    try {
      return await keychain.decrypt(sealed);
    } catch {
      const [secret, remedy] =
        kind === 'gateway-key'
          ? ["the gateway's key", 'enter the key again under CLIs and gateways']
          : kind === 'push-token'
            ? ['the token for push', 'enter it again under Notifications and sound']
            : [`the sign-in for ${url}`, 'sign in again under Accounts'];
      throw new SkepError(
        'invalid',
        `The keychain cannot open ${secret}. Unlock the keychain, or ${remedy}.`,
      );
    }
  }
}

function keyed(url: string, kind: SecretKind): ReturnType<typeof and> {
  return and(eq(secrets.url, url), eq(secrets.kind, kind));
}
