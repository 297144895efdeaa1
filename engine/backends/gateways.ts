import type { SettingsFile } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import { GATEWAY_PRESETS } from '../contract/gateways.ts';
import type { GatewaySettings } from '../contract/settings.ts';
import { isToken } from '../credentials/token.ts';
import type { Vault } from '../credentials/vault.ts';
import type { Gateway } from './access.ts';

const KIND = 'gateway-key';
const FORGE_TOKEN = /^(gh[pousr]_|github_pat_|glpat-)/;
/** People paste the address of an endpoint as often as that of the server. */
const ENDPOINT = /(\/v1(\/(chat\/completions|messages|responses|models))?)?\/*$/;

/** With no `/v1` and no slash at the end, since each CLI adds its own path. */
export function addressOf({ kind, url }: GatewaySettings): string {
  const { origin, pathname } = new URL(url ?? GATEWAY_PRESETS[kind].url!);
  return origin + pathname.replace(ENDPOINT, '');
}

/** A key is stored for one address, so that changing the address cannot send it anywhere else. */
function slotOf(name: string, settings: GatewaySettings): string {
  return `${addressOf(settings)}#${name}`;
}

/** The model gateways that the settings name, and their keys. */
export class Gateways {
  readonly #settings: SettingsFile;
  readonly #vault: Vault;
  readonly #ownerEnv: () => Promise<NodeJS.ProcessEnv>;
  readonly #known = new Set<string>();

  constructor(settings: SettingsFile, vault: Vault, ownerEnv: () => Promise<NodeJS.ProcessEnv>) {
    this.#settings = settings;
    this.#vault = vault;
    this.#ownerEnv = ownerEnv;
  }

  settingsOf(name: string): GatewaySettings {
    const { gateways } = this.#settings.current;
    if (Object.hasOwn(gateways, name)) return gateways[name]!;
    throw new SkepError('not-found', `There is no gateway "${name}" in skep.yaml.`);
  }

  /** `candidate` stands in for the stored key, so that one can be tried before it is saved. */
  async resolve(
    name: string,
    settings: GatewaySettings = this.settingsOf(name),
    candidate?: string | null,
  ): Promise<Gateway> {
    const { kind, key_env: variable } = settings;
    let key: string | null | undefined = variable ? (await this.#ownerEnv())[variable]?.trim() : candidate;
    if (variable && !key) {
      throw new SkepError(
        'invalid',
        `${variable} is not set, so the gateway "${name}" has no key. Set it and start Skep again.`,
      );
    }
    if (key === undefined) key = await this.#storedKey(name, settings);
    if (key) await this.#requireFit(key);
    else if (kind === 'openrouter')
      throw new SkepError('invalid', `The gateway "${name}" needs a key. Add it under CLIs and gateways.`);
    return { name, kind, url: addressOf(settings), key };
  }

  hasStoredKey(name: string, settings: GatewaySettings): boolean {
    return this.#vault.has(slotOf(name, settings), KIND);
  }

  /** Apart from `store`, so that a key that is refused changes nothing. */
  async seal(key: string): Promise<Buffer> {
    await this.#requireFit(key);
    return this.#vault.seal(KIND, key);
  }

  store(name: string, settings: GatewaySettings, sealed: Buffer): void {
    this.#vault.save(slotOf(name, settings), KIND, sealed);
  }

  forgetKey(name: string, settings: GatewaySettings): void {
    this.#vault.remove(slotOf(name, settings), KIND);
  }

  /** The keychain's keys that an agent may have seen, also before a restart. */
  async knownKeys(): Promise<string[]> {
    for (const backend of Object.values(this.#settings.current.backends)) {
      if (backend.kind === 'command' || !backend.gateway) continue;
      try {
        await this.#storedKey(backend.gateway, this.settingsOf(backend.gateway));
      } catch {
        // A locked keychain is reported by whatever needs the key itself.
      }
    }
    return this.heldKeys();
  }

  /** The stored keys that have been in memory. */
  heldKeys(): string[] {
    // A short one is a placeholder, such as `ollama`, and would be found in every diff.
    return [...this.#known].filter((key) => key.length >= 12);
  }

  async #storedKey(name: string, settings: GatewaySettings): Promise<string | null> {
    if (!this.hasStoredKey(name, settings)) return null;
    const key = await this.#vault.read(slotOf(name, settings), KIND);
    this.#known.add(key);
    return key;
  }

  async #requireFit(key: string): Promise<void> {
    if (!isToken(key))
      throw new SkepError('invalid', 'That key holds spaces or other characters that no key has.');
    const env = await this.#ownerEnv();
    const matches = await Promise.all(
      Object.values(this.#settings.current.forges).map(
        async ({ url, token_env }) =>
          (token_env && env[token_env]?.trim() === key) || this.#vault.holds(url, 'token', key),
      ),
    );
    if (matches.includes(true) || FORGE_TOKEN.test(key))
      throw new SkepError(
        'refused',
        "That is a forge token, which no agent may hold. Use the gateway's own key.",
      );
  }
}
