import { Octokit } from '@octokit/core';
import { z } from 'zod';
import { ForgeError } from '../forge.ts';
import { isRefusal, noAnswer } from '../refusal.ts';
import { checkedToken } from '../token.ts';
import { notGitea, refusal, type Server } from './refusals.ts';

export interface ClientOptions extends Server {
  token: () => Promise<string>;
  /** Called when the server does not accept the token. */
  onRefused?: () => void;
  repo: string;
  /** How long a read may take. A write gets four times as long. */
  timeoutMs?: number;
}

type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';
type Fields = Record<string, unknown>;

interface Answer {
  status: number;
  headers: Record<string, string | number | undefined>;
  data: unknown;
}

const TIMEOUT_MS = 30_000;
const PAGE_SIZE = 50;
const MAX_WALKS = 3;
const MAX_RENAMES = 3;

const giteaError = z.object({ message: z.string() });

/** Gitea's REST API for one repository. In a path, `~` stands for `/repos/OWNER/NAME`. */
export class GiteaClient {
  readonly server: Server;
  /** The repository's present name, which follows a rename. */
  repo: string;
  /** How far the server's clock was ahead of ours at its last answer, to within a second or so. */
  clockLeadMs = 0;
  readonly #options: ClientOptions;
  readonly #octokit: Octokit;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.server = { url: options.url.replace(/\/+$/, ''), tokenSource: options.tokenSource };
    this.repo = options.repo;
    this.#octokit = new Octokit({ baseUrl: `${this.server.url}/api/v1`, userAgent: 'skep' });
  }

  get repoPath(): string {
    return this.repo.split('/').map(encodeURIComponent).join('/');
  }

  async token(): Promise<string> {
    return checkedToken(await this.#options.token(), this.server.tokenSource);
  }

  /** `fields` are the query of a GET, and the body of anything else. */
  async request<Value>(
    method: Method,
    path: string,
    schema: z.ZodType<Value>,
    fields: Fields = {},
  ): Promise<Value> {
    return this.#parse(await this.#send(method, path, fields), schema);
  }

  /** Null when the repository is there but this part of it is not. */
  async find<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | null> {
    try {
      return await this.request('GET', path, schema);
    } catch (error) {
      if (!isRefusal(error, 404)) throw error;
      await this.#send('GET', '~', {});
      return null;
    }
  }

  /**
   * Every page. A row that leaves the list during a walk pulls another back onto a page that was already read,
   * so a list of several pages is walked again until that finds nothing new.
   */
  async list<Row extends { id: number }>(
    path: string,
    schema: z.ZodType<Row[]>,
    query: Fields = {},
  ): Promise<Row[]> {
    const rows = new Map<number, Row>();
    for (let walk = 1; walk <= MAX_WALKS; walk++) {
      const known = rows.size;
      const seen = new Set<number>();
      let page = 0;
      for (let more = true; more;) {
        // The Link header's addresses are built from the server's own idea of its name, which may be wrong.
        const answer = await this.#send('GET', path, { ...query, limit: PAGE_SIZE, page: ++page });
        const found = this.#parse(answer, schema);
        const before = seen.size;
        for (const row of found) {
          rows.set(row.id, row);
          seen.add(row.id);
        }
        const { link, 'x-total-count': total } = answer.headers;
        more = link ? /rel="next"/.test(String(link)) : seen.size > before && seen.size < Number(total);
      }
      if (page === 1 || rows.size === known) break;
    }
    return [...rows.values()];
  }

  async #send(method: Method, path: string, fields: Fields): Promise<Answer> {
    for (let renames = 0; ; renames++) {
      const answer = await this.#exchange(method, path.replace(/^~/, `/repos/${this.repoPath}`), fields);
      if (answer.status < 300) return answer;
      if (answer.status >= 400) throw await this.#explain(answer, method, path);
      const location = String(answer.headers.location ?? '').split('?')[0]!;
      const name = /\/api\/v1\/repos\/([\w.-]+\/[\w.-]+)/.exec(location)?.[1];
      if (!name || name === this.repo || !path.startsWith('~') || renames === MAX_RENAMES) {
        throw notGitea(this.server, `it redirects to ${location || 'nowhere'}`);
      }
      this.repo = name;
    }
  }

  async #exchange(method: Method, url: string, fields: Fields): Promise<Answer> {
    const token = await this.token();
    const timeoutMs = (this.#options.timeoutMs ?? TIMEOUT_MS) * (method === 'GET' ? 1 : 4);
    let answer: Answer;
    try {
      answer = await this.#octokit.request({
        ...(method === 'GET' || method === 'DELETE' ? fields : { data: fields }),
        method,
        url,
        headers: { accept: 'application/json', authorization: `token ${token}` },
        // After a rename, fetch would repeat a POST as a GET and report success for a write that never happened.
        request: { redirect: 'manual', signal: AbortSignal.timeout(timeoutMs) },
      });
    } catch (error) {
      const { response } = error as { response?: Answer };
      if (!response) throw noAnswer(this.server, error);
      const said = giteaError.safeParse(response.data).data?.message;
      answer = { ...response, data: said?.replaceAll(token, '***') ?? null };
    }
    const serverTime = Date.parse(String(answer.headers.date));
    if (!Number.isNaN(serverTime)) this.clockLeadMs = serverTime - Date.now();
    return answer;
  }

  async #explain({ status, data }: Answer, method: Method, path: string): Promise<ForgeError> {
    if (status === 401) this.#options.onRefused?.();
    if (status === 404 && path === '~') {
      const { data: about, status: found } = await this.#exchange('GET', '/version', {});
      if (found < 500 && !z.object({ version: z.string() }).safeParse(about).success) {
        return notGitea(this.server, 'it has no API at /api/v1');
      }
    }
    // Gitea gives no words when a reader tries to close or label an item.
    const unsaid = status === 403 && method !== 'GET' ? 'write permission is required' : null;
    return refusal(this.server, this.repo, status, (data as string | null) ?? unsaid);
  }

  #parse<Value>(answer: Answer, schema: z.ZodType<Value>): Value {
    if (/html/.test(String(answer.headers['content-type'])))
      throw notGitea(this.server, 'it answered with a web page');
    const parsed = schema.safeParse(answer.data);
    if (parsed.success) return parsed.data;
    // Octokit hands over a reply that broke off as text, and a write behind it may well have happened.
    const fault =
      typeof answer.data === 'string' ? 'was cut short' : 'is not one that Gitea or Forgejo would give';
    throw new ForgeError('unreachable', `The answer from ${this.server.url} ${fault}.`, {
      cause: parsed.error,
    });
  }
}
