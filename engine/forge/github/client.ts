import { z } from 'zod';
import { ForgeError } from '../forge.ts';
import { isBackground } from '../priority.ts';
import { isRefusal, Refusal } from '../refusal.ts';
import { PAGE_SIZE, type Answer, type Method } from './answer.ts';
import { permissionRemedy, scopeRemedy } from './refusals.ts';
import * as reply from './replies.ts';
import { isRedirect, type Transport } from './transport.ts';

const MAX_REDIRECTS = 3;
const MAX_PASSES = 3;
const REFUSAL_MEMORY_MS = 6 * 60 * 60_000;

const graphqlReply = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).default([]),
});

export interface Walk<Row> {
  rows: Row[];
  /** False if the list kept moving, so that a row may have slipped between two pages. */
  settled: boolean;
}

/** GitHub's API for one repository. In a path, `~` stands for `/repos/OWNER/NAME`. */
export class GitHubClient {
  readonly transport: Transport;
  /** The repository's present name, which follows a rename. */
  repo: string;
  readonly #refusals = new Map<string, { at: number; error: Refusal }>();

  constructor(transport: Transport, repo: string) {
    this.transport = transport;
    this.repo = repo;
  }

  get repoPath(): string {
    return encodePath(this.repo);
  }

  /** The only request that follows a redirect, and only on the API's own origin. */
  async repository(): Promise<reply.Repository> {
    let url = this.#urlOf('~');
    for (let redirects = 0; ; redirects++) {
      const answer = await this.transport.send({ method: 'GET', url, repo: this.repo });
      const next = isRedirect(answer) ? URL.parse(String(answer.headers.location), url) : null;
      if (next?.origin === new URL(url).origin && redirects < MAX_REDIRECTS) {
        url = next.href;
        continue;
      }
      const repository = this.transport.parse(answer, reply.repository);
      this.repo = repository.full_name;
      return repository;
    }
  }

  async request<Value>(
    method: Method,
    path: string,
    schema: z.ZodType<Value>,
    body?: object,
  ): Promise<Value> {
    return this.transport.parse(await this.#send(method, path, body), schema);
  }

  /** Null when the repository is there but this part of it is not, or was deleted or moved away. */
  async find<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | null> {
    try {
      return await this.request('GET', path, schema);
    } catch (error) {
      if (!isRefusal(error, 404, 410)) throw error;
      await this.repository();
      return null;
    }
  }

  async list<Row extends { id: unknown }>(path: string, schema: z.ZodType<Row[]>): Promise<Row[]> {
    return (await this.walk(path, schema)).rows;
  }

  /**
   * Every page, or those down to one that ends with an `isLast` row. A row that leaves the list during a walk pulls
   * another back onto a page that was already read, so several pages are walked until two passes agree. The second
   * pass over a list that stood still is all 304s.
   */
  async walk<Row extends { id: unknown }>(
    path: string,
    schema: z.ZodType<Row[]>,
    isLast: (row: Row) => boolean = () => false,
  ): Promise<Walk<Row>> {
    const everSeen = new Map<unknown, Row>();
    let previous = '';
    for (let pass = 1; pass <= MAX_PASSES; pass++) {
      const pages: Row[][] = [];
      for await (const page of this.pages(path, schema)) {
        pages.push(page);
        if (page.length === 0 || isLast(page.at(-1)!)) break;
      }
      const rows = new Map(pages.flat().map((row) => [row.id, row]));
      const order = pages
        .flat()
        .map(({ id }) => id)
        .join();
      if (pages.length === 1 || order === previous) return { rows: [...rows.values()], settled: true };
      for (const [id, row] of rows) everSeen.set(id, row);
      previous = order;
    }
    return { rows: [...everSeen.values()], settled: false };
  }

  pages<Row>(path: string, schema: z.ZodType<Row[]>): AsyncGenerator<Row[]> {
    const first = `${path}${path.includes('?') ? '&' : '?'}per_page=${PAGE_SIZE}`;
    const firstUrl = this.#urlOf(first);
    return this.transport.pages(firstUrl, async (url) => {
      const answer = await this.#send('GET', url === firstUrl ? first : url);
      return { ...answer, data: this.transport.parse(answer, schema) };
    });
  }

  /** A refusal is charged every time, having no ETag, so background reads remember it for some hours. */
  async sparingly<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
    const now = this.transport.options.now();
    const known = this.#refusals.get(key);
    if (known && isBackground() && now - known.at < REFUSAL_MEMORY_MS) throw known.error;
    this.#refusals.delete(key);
    try {
      return await read();
    } catch (error) {
      if (isRefusal(error, 403, 404, 410)) this.#refusals.set(key, { at: now, error });
      throw error;
    }
  }

  /** Null where the server, the plan or the token's role does not offer it. */
  async ifOffered<Value>(key: string, read: () => Promise<Value>): Promise<Value | null> {
    try {
      return await this.sparingly(key, read);
    } catch (error) {
      if (isRefusal(error, 403, 404, 410)) return null;
      throw error;
    }
  }

  /** Parts that were not found are null in the result. */
  async graphql<Value>(query: string, variables: object, schema: z.ZodType<Value>): Promise<Value> {
    const { transport } = this;
    const answer = await transport.send({
      method: 'POST',
      url: transport.graphqlUrl,
      repo: this.repo,
      body: { query, variables },
    });
    const { data, errors } = transport.parse(answer, graphqlReply);
    const error = errors.find(({ type }) => type !== 'NOT_FOUND');
    if (!error) return transport.parse({ ...answer, data }, schema);
    const said = `${transport.options.settings.url} refused the request in ${this.repo}: ${error.message}`;
    if (error.type === 'INSUFFICIENT_SCOPES') {
      throw new ForgeError('unauthorized', `${said} ${scopeRemedy(transport.options, 'repo')}`, {
        lacks: 'the repo scope',
      });
    }
    if (/not accessible by/.test(error.message)) {
      throw new ForgeError(
        'unauthorized',
        `${said}. ${permissionRemedy(transport.options, 'pull_requests: write')}`,
        { lacks: 'the permission "pull_requests: write"' },
      );
    }
    throw new ForgeError(/went wrong|timeout/i.test(error.message) ? 'unreachable' : 'rejected', said);
  }

  async #send(method: Method, path: string, body?: object): Promise<Answer> {
    for (let redirects = 0; ; redirects++) {
      const { repo } = this;
      const answer = await this.transport.send({ method, url: this.#urlOf(path), repo, body });
      if (!isRedirect(answer) || redirects === MAX_REDIRECTS) return answer;
      // A renamed repository and a transferred issue redirect alike. Following the second would write elsewhere.
      await this.repository();
      if (this.repo !== repo) continue;
      if (!/^~\/issues\/\d/.test(path)) return answer;
      throw new Refusal('missing', `That issue has moved out of ${repo}.`, 410, '');
    }
  }

  #urlOf(path: string): string {
    return path.startsWith('~') ? `${this.transport.apiUrl}/repos/${this.repoPath}${path.slice(1)}` : path;
  }
}

export function encodePath(name: string): string {
  return name.split('/').map(encodeURIComponent).join('/');
}
