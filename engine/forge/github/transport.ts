import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import type { z } from 'zod';
import { SkepError } from '../../contract/errors.ts';
import { ForgeError } from '../forge.ts';
import { inBackground, isBackground } from '../priority.ts';
import { noAnswer } from '../refusal.ts';
import type { ServerOptions } from '../server.ts';
import { checkedToken } from '../token.ts';
import { apiUrlOf, graphqlUrlOf } from './addresses.ts';
import type { Answer, Method } from './answer.ts';
import { Quota, type Resource } from './quota.ts';
import { notGitHub, refusal } from './refusals.ts';
import { ReplyCache } from './reply-cache.ts';

export interface Request {
  method: Method;
  /** A whole address on the API's origin. */
  url: string;
  repo: string | null;
  body?: object;
  /** In place of the credential's own. */
  token?: string;
  unconditional?: boolean;
}

const READ_TIMEOUT_MS = 30_000;
const WRITE_TIMEOUT_MS = 120_000;
const Client = Octokit.plugin(throttling, retry, paginateRest);
/** Stands in for the plugin's pause between writes, on Enterprise Server, where such limits are off by default. */
const UNPACED = { key: () => ({ schedule: async () => {} }) } as never;

/** Every request to one server: admitted by the quota, conditional, and never redirected by itself. */
export class Transport {
  readonly options: ServerOptions;
  readonly apiUrl: string;
  readonly graphqlUrl: string;
  readonly quota: Quota;
  readonly #cache: ReplyCache;
  readonly #octokit: InstanceType<typeof Client>;
  /** How far the server's clock was ahead of ours at its last answer, to within a second or so. */
  clockLeadMs = 0;

  constructor(options: ServerOptions) {
    this.options = options;
    this.apiUrl = apiUrlOf(options.settings);
    this.graphqlUrl = graphqlUrlOf(options.settings);
    this.quota = new Quota(options);
    this.#cache = new ReplyCache(options);
    const pacing = this.apiUrl.endsWith('/api/v3') ? { write: UNPACED, notifications: UNPACED } : {};
    this.#octokit = new Client({
      baseUrl: this.apiUrl,
      userAgent: 'skep',
      // A limit is the Quota's to handle: the plugin would sleep through it.
      throttle: { id: this.apiUrl, onRateLimit: () => false, onSecondaryRateLimit: () => false, ...pacing },
      retry: {
        retries: 1,
        retryAfterBaseValue: 200,
        doNotRetry: Array.from({ length: 100 }, (_, index) => 400 + index),
      },
    });
  }

  async token(repo: string | null): Promise<string> {
    const { credential } = this.options;
    return checkedToken(await credential.token(repo), credential.source);
  }

  /** A 304 comes back with the stored body, and a redirect as it is. Any error status is thrown. */
  async send(request: Request): Promise<Answer> {
    const { method, url, body } = request;
    const resource = url === this.graphqlUrl ? 'graphql' : 'core';
    // Before the token too, since an App asks the server for that.
    this.quota.admit(resource);
    const token = request.token ?? (await this.token(request.repo));
    const cached = method === 'GET' && !request.unconditional ? this.#cache.find(url) : undefined;
    const attempt = { failure: null as SkepError | null };
    let answer: Answer;
    try {
      answer = await this.#octokit.request({
        method,
        // The throttling plugin knows routes only by their path.
        url: url.startsWith(`${this.apiUrl}/`) ? url.slice(this.apiUrl.length) : url,
        ...(body && { data: body }),
        headers: {
          accept: 'application/vnd.github+json',
          authorization: `token ${token}`,
          'x-github-api-version': '2022-11-28',
          ...(cached && { 'if-none-match': cached.etag }),
        },
        request: {
          redirect: 'manual',
          // A count given here would make the plugin repeat every error, a 304 or a limit included.
          ...(method !== 'GET' && { retries: 0 }),
          fetch: this.#fetcher(resource, attempt),
        },
      });
    } catch (error) {
      const { response } = error as { response?: Answer };
      if (attempt.failure) throw attempt.failure;
      if (!response) throw noAnswer(this.options.settings, error);
      answer = {
        ...response,
        data: JSON.parse(JSON.stringify(response.data ?? null).replaceAll(token, '***')),
      };
    }

    const serverTime = Date.parse(String(answer.headers.date));
    if (!Number.isNaN(serverTime)) this.clockLeadMs = serverTime - this.options.now();
    this.quota.record(resource, answer);
    // An App's token has the permissions of when it was made, and gh's is replaced when it gains a scope.
    if (answer.status === 401 || (answer.status === 403 && method !== 'GET'))
      this.options.credential.forget();
    if (answer.status >= 400) throw refusal(this.options, request, answer);
    if (answer.status === 304 && cached) {
      return {
        status: 304,
        headers: { link: cached.link ?? undefined, ...answer.headers },
        data: JSON.parse(cached.body),
      };
    }
    if (method === 'GET' && answer.status === 200) this.#cache.save(url, answer);
    return answer;
  }

  /** Each page in turn, by the Link header. `read` sends one request and returns its rows with its headers. */
  async *pages<Row>(
    url: string,
    read: (url: string) => Promise<Answer & { data: Row[] }>,
  ): AsyncGenerator<Row[]> {
    const { origin } = new URL(this.apiUrl);
    const route = (page: { url: string }): Promise<Answer> => {
      // The server's own idea of its name may be wrong, and the token goes to no other.
      const { pathname, search } = new URL(page.url, origin);
      return read(`${origin}${pathname}${search}`);
    };
    const walk = this.#octokit.paginate.iterator(
      Object.assign(route, { endpoint: () => ({ url }) }) as never,
    );
    for await (const { data } of walk as AsyncIterable<{ data: Row[] }>) yield data;
  }

  parse<Value>(answer: Answer, schema: z.ZodType<Value>): Value {
    const { url } = this.options.settings;
    if (isRedirect(answer))
      throw notGitHub(url, `it redirects to ${String(answer.headers.location).split('?')[0]}`);
    if (/html/.test(String(answer.headers['content-type'])))
      throw notGitHub(url, 'it answered with a web page');
    const parsed = schema.safeParse(answer.data);
    // Octokit hands over a reply that broke off as text, and a write behind it may well have happened.
    const cutShort = typeof answer.data === 'string' && answer.status !== 204;
    if (parsed.success && !cutShort) return parsed.data;
    const fault = cutShort ? 'was cut short' : 'is not one that GitHub would give';
    throw new ForgeError('unreachable', `The answer from ${url} ${fault}.`, { cause: parsed.error });
  }

  /** A limit may arrive while a request waits in a plugin's queue, so it is admitted again as it leaves. */
  #fetcher(resource: Resource, attempt: { failure: SkepError | null }): typeof fetch {
    const admit = (): void => this.quota.admit(resource);
    const background = isBackground();
    return async (url, init) => {
      try {
        // The queue runs each request in the context of another, so the priority is the one noted above.
        if (background) inBackground(admit);
        else this.quota.admit(null);
      } catch (error) {
        if (error instanceof SkepError) attempt.failure = error;
        throw error;
      }
      const timeoutMs = init?.method === 'GET' ? READ_TIMEOUT_MS : WRITE_TIMEOUT_MS;
      const response = await fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
      // The body and the plugins take several more turns, in which other requests would leave.
      const { status, headers } = response;
      attempt.failure = this.quota.recordLimit(resource, {
        status,
        headers: Object.fromEntries(headers),
        data: null,
      });
      return response;
    };
  }
}

export function isRedirect({ status }: Answer): boolean {
  return status > 300 && status < 400 && status !== 304;
}
