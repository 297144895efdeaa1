import { actorWrites, demand, sees } from '../access.ts';
import { isPull, type App, type Item, type Pull, type Repo, type Token } from '../model.ts';
import type { Quota } from '../quota.ts';
import { found, moved, notFound, Refusal, Reply } from '../replies.ts';
import type { World } from '../world.ts';

/** A handler may rely on `repo` below /repos, on `app` if its route needs a JWT, and on `token` in a write. */
export interface Call {
  world: World;
  quota: Quota;
  method: string;
  /** Below /api/v3. A repository is named by its id, as in GitHub's links. */
  path: string;
  params: Record<string, string>;
  query: Record<string, string | undefined>;
  body: any;
  token: Token;
  repo: Repo;
  app: App;
}

export interface Route {
  method: string;
  /** As the OpenAPI description spells it. */
  template: string;
  pattern: RegExp;
  /** A repository permission, or `jwt`, `user`, `installation` or `nothing`. */
  needs: string;
  /** Anything but a Reply is the body of a 200. */
  handle(call: Call): unknown;
}

/** `~` stands for /repos/{owner}/{repo}. */
export function route(line: string, needs: string, handle: Route['handle']): Route {
  const [method = '', template = ''] = line.replace('~', '/repos/{owner}/{repo}').split(' ');
  const source = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const slashes = ['ref', 'branch', 'basehead'].includes(name);
    return `(?<${name}>${slashes ? '.+' : /_(id|number)$/.test(name) ? '\\d+' : '[^/]+'})`;
  });
  return { method, template, pattern: new RegExp(`^${source}$`), needs, handle };
}

export const created = (body: unknown) => new Reply(201, body);

export function paged<Row>(
  { world, query, path }: Call,
  rows: Row[],
  render: (row: Row) => unknown,
  wrap: (rows: unknown[]) => unknown = (shown) => shown,
): Reply {
  const size = Math.min(Number(query.per_page) || 30, world.switches.pageSize);
  const page = Number(query.page) || 1;
  const last = Math.ceil(rows.length / size);
  const links = Object.entries({
    ...(page > 1 && { prev: page - 1 }),
    ...(page < last && { next: page + 1, last }),
    ...(page > 1 && { first: 1 }),
  }).map(
    ([rel, to]) => `<${world.api}${path}?${new URLSearchParams({ ...query, page: `${to}` })}>; rel="${rel}"`,
  );
  const body = wrap(rows.slice((page - 1) * size, page * size).map((row) => render(row)));
  return new Reply(200, body, links.length ? { link: links.join(', ') } : {});
}

/** Applies `since`, which is inclusive, `sort` and `direction`. */
export function ordered<Row extends { id: number; createdAt: number; updatedAt: number }>(
  { query }: Call,
  rows: Row[],
  usual: 'asc' | 'desc',
): Row[] {
  const since = query.since ? Date.parse(query.since) : -Infinity;
  const key = query.sort === 'updated' ? 'updatedAt' : 'createdAt';
  const sign = (query.direction ?? usual) === 'asc' ? 1 : -1;
  return rows.filter((row) => row.updatedAt >= since).sort((a, b) => sign * (a[key] - b[key] || a.id - b.id));
}

export const inState = ({ query: { state = 'open' } }: Call, item: Item) =>
  state === 'all' || state === item.state;

export function itemOf({ world, repo, params, token, method, path }: Call): Item {
  const number = Number(params.issue_number);
  const departed = repo.departed.get(number);
  if (departed === 'deleted') throw new Refusal(410, 'This issue was deleted');
  if (departed && sees(token, departed.repo)) {
    const rest = path.replace(/^.*?\/issues\/\d+/, '');
    throw moved(method, `${world.api}/repositories/${departed.repo.id}/issues/${departed.number}${rest}`);
  }
  const item = found(repo.items.get(number));
  demand(token, repo, item.pull ? 'issues|pull_requests' : 'issues', method === 'GET' ? 'read' : 'write');
  return item;
}

export function pullOf({ repo, params }: Call): Pull {
  const item = found(repo.items.get(Number(params.pull_number)));
  if (!isPull(item)) throw notFound();
  return item;
}

export function demandWriter({ repo, token }: Call, refusal = notFound()): void {
  if (!token || !actorWrites(repo, token)) throw refusal;
}
