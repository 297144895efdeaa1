import { createPrivateKey } from 'node:crypto';
import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { z } from 'zod';
import { SkepError } from '../contract/errors.ts';
import type { ForgeSettings } from '../contract/settings.ts';
import { ForgeError } from '../forge/forge.ts';
import { apiUrlOf } from '../forge/github/addresses.ts';
import { fetchInTime } from './fetch-in-time.ts';

/** GitHub's last an hour. The rest is for a push that has just begun with one. */
const TOKEN_LIFE_MS = 50 * 60_000;
const LIMIT_PAUSE_MS = 60_000;
const SILENT = { debug(): void {}, info(): void {}, warn(): void {}, error(): void {} };

const installation = z.object({ id: z.number(), suspended_at: z.string().nullish() });
const grant = z.object({ token: z.string(), permissions: z.record(z.string(), z.string()).default({}) });
type Grant = z.infer<typeof grant>;

/** Variables and one-line fields turn a key's line breaks into `\n` or spaces, so they are put back. */
function readKey(text: string): string {
  const [, head, body = '', foot] =
    /(-----BEGIN [A-Z ]+-----)([^-]+)(-----END [A-Z ]+-----)/.exec(text) ?? [];
  try {
    const key = createPrivateKey(
      [head, body.replace(/\\[rn]|\s/g, '').replace(/.{64}(?!$)/g, '$&\n'), foot].join('\n'),
    );
    if (key.asymmetricKeyType === 'rsa') return key.export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    // OpenSSL's reason would not help the owner.
  }
  throw new SkepError(
    'invalid',
    "That is not a GitHub App's private key. Give the whole .pem file that GitHub made, from its BEGIN line to its END line.",
  );
}

/** A GitHub App: finds the installation that covers a repository, and keeps a token for each. */
export class GitHubApp {
  readonly #url: string;
  readonly #name: string;
  readonly #octokit: Octokit & ReturnType<typeof paginateRest>;
  readonly #remember: (secret: string) => string;
  readonly #installationOf = new Map<string | null, number>();
  readonly #grants = new Map<number, { until: number; grant: Promise<Grant> }>();
  #login: string | undefined;

  constructor(
    settings: Extract<ForgeSettings, { kind: 'github' }>,
    key: string,
    remember: (secret: string) => string,
  ) {
    if (!settings.app_id)
      throw new SkepError('invalid', `Give the id of the GitHub App on ${settings.url} (app_id).`);
    this.#url = settings.url;
    this.#name = `GitHub App ${settings.app_id}`;
    this.#remember = remember;
    this.#octokit = new (Octokit.plugin(paginateRest))({
      baseUrl: apiUrlOf(settings),
      userAgent: 'skep',
      log: SILENT,
      request: { fetch: fetchInTime() },
      authStrategy: createAppAuth,
      auth: { appId: settings.app_id, privateKey: readKey(key) },
    });
  }

  async login(): Promise<string> {
    const app = z.object({ slug: z.string() });
    return (this.#login ??= `${(await this.#ask(app, 'GET /app')).slug}[bot]`);
  }

  async token(repo: string | null): Promise<string> {
    return (await this.#grantFor(repo)).token;
  }

  async permissions(repo: string | null): Promise<Record<string, string>> {
    return (await this.#grantFor(repo)).permissions;
  }

  async installationTokens(): Promise<string[]> {
    const tokens: string[] = [];
    for (const id of await this.#installations()) tokens.push((await this.#grant(id)).token);
    return tokens;
  }

  async #grantFor(repo: string | null): Promise<Grant> {
    if (!this.#installationOf.has(repo)) this.#installationOf.set(repo, await this.#findInstallation(repo));
    try {
      return await this.#grant(this.#installationOf.get(repo)!);
    } catch (error) {
      // An App that was installed again has a new installation.
      this.#installationOf.delete(repo);
      throw error;
    }
  }

  async #findInstallation(repo: string | null): Promise<number> {
    if (repo === null) return (await this.#installations())[0]!;
    const path = repo.split('/').map(encodeURIComponent).join('/');
    return (await this.#ask(installation, `GET /repos/${path}/installation`, repo)).id;
  }

  async #installations(): Promise<number[]> {
    const found = await this.#octokit
      .paginate('GET /app/installations', { per_page: 100 })
      .catch((error: unknown) => Promise.reject(this.#explain(error)));
    const active = this.#parse(z.array(installation), found).filter(({ suspended_at }) => !suspended_at);
    if (active.length === 0) throw this.#notInstalled('any account');
    return active.map(({ id }) => id);
  }

  /** Not the library's cache, whose pending requests are shared by every server with the same installation id. */
  #grant(id: number): Promise<Grant> {
    const known = this.#grants.get(id);
    if (known && known.until > Date.now()) return known.grant;
    const asked = this.#ask(grant, `POST /app/installations/${id}/access_tokens`, 'that account any more');
    this.#grants.set(id, { until: Date.now() + TOKEN_LIFE_MS, grant: asked });
    asked.then(
      ({ token }) => this.#remember(token),
      () => this.#grants.delete(id),
    );
    return asked;
  }

  async #ask<Value>(schema: z.ZodType<Value>, route: string, place?: string): Promise<Value> {
    const reply = await this.#octokit
      .request(route)
      .catch((error: unknown) => Promise.reject(this.#explain(error, place)));
    return this.#parse(schema, reply.data);
  }

  #parse<Value>(schema: z.ZodType<Value>, data: unknown): Value {
    const parsed = schema.safeParse(data);
    if (parsed.success) return parsed.data;
    throw new ForgeError('unreachable', `The answer from ${this.#url} is not one that GitHub would give.`);
  }

  #notInstalled(place: string): ForgeError {
    return new ForgeError(
      'missing',
      `The ${this.#name} is not installed on ${place}. Install it from the App's page in GitHub's settings.`,
    );
  }

  /** With no `cause`, because Octokit's errors carry their request. */
  #explain(error: unknown, place?: string): ForgeError {
    const { response } = error as { response?: { status: number; headers: Record<string, string> } };
    if (!response || response.status >= 500)
      return new ForgeError(
        'unreachable',
        `Cannot reach ${this.#url}. Check the address and your connection.`,
      );
    const { status, headers } = response;
    if (status === 429 || headers['retry-after'] || headers['x-ratelimit-remaining'] === '0') {
      const retryAt = Date.now() + (Number(headers['retry-after']) * 1000 || LIMIT_PAUSE_MS);
      return new ForgeError('limited', `${this.#url} is limiting the ${this.#name} for now.`, { retryAt });
    }
    if (status === 404 && place) return this.#notInstalled(place);
    return new ForgeError(
      'unauthorized',
      `${this.#url} refused the ${this.#name}. Check its id, that its private key is current, and that it is not suspended.`,
    );
  }
}
