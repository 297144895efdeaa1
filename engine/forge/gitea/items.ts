import pLimit from 'p-limit';
import { emptyRepository, missingItem } from '../failures.ts';
import type { Changes, ForgeItem, ItemKey } from '../forge.ts';
import type { ItemKind } from '../../contract/items.ts';
import type { GiteaClient } from './client.ts';
import { isRefusal } from '../refusal.ts';
import * as reply from './replies.ts';

/** A change is stamped before it is committed, and the clock that we see may be a proxy's. */
const CURSOR_OVERLAP_MS = 30_000;
/** Gitea's times are whole seconds, and so is what we know of its clock. */
const ROUNDING_MS = 2000;
/** No list shows who has dependencies, so each issue costs a request. Beyond this many, `item` alone reads them. */
const MAX_DEPENDENCY_READS = 50;

export async function readRepository(client: GiteaClient): Promise<reply.Repository> {
  const repository = await client.request('GET', '~', reply.repository);
  if (!repository.empty) return repository;
  throw emptyRepository(client.repo);
}

export async function readItem(client: GiteaClient, { kind, number }: ItemKey): Promise<ForgeItem | null> {
  if (kind === 'pr') {
    const pull = await client.find(`~/pulls/${number}`, reply.pull);
    return pull && reply.fromPull(pull);
  }
  const issue = await client.find(`~/issues/${number}`, reply.issue);
  return issue && !issue.pull_request ? reply.fromIssue(issue) : null;
}

/** Adds what an open issue depends on. The route is gone where dependencies are turned off. */
export async function withDependencies(client: GiteaClient, item: ForgeItem): Promise<ForgeItem> {
  if (item.kind !== 'issue' || item.state !== 'open') return item;
  const rows = await client
    .request('GET', `~/issues/${item.number}/dependencies`, reply.listOf(reply.dependency), { limit: 50 })
    .catch((error: unknown) => {
      if (isRefusal(error, 404)) return [];
      throw error;
    });
  const blockedBy = rows.map(({ repository, number, state }) => ({
    repo: repository.full_name,
    number,
    open: state === 'open',
  }));
  return { ...item, blockedBy };
}

export async function readPull(client: GiteaClient, number: number): Promise<reply.Pull> {
  const pull = await client.find(`~/pulls/${number}`, reply.pull);
  if (pull) return pull;
  throw missingItem(client, { kind: 'pr', number });
}

/** The cursor is a time on the server's clock. */
export async function readChanges(client: GiteaClient, cursor: string | null): Promise<Changes> {
  const startedAt = Date.now();
  const since = cursor !== null && Date.parse(cursor) ? cursor : null;
  const issues = await listIssues(
    client,
    since ? { state: 'all', since } : { state: 'open', type: 'issues' },
  );
  // A move of the base changes whether a pull request can merge, and leaves its time of update alone.
  const open = await whereEnabled(client, 'has_pull_requests', () =>
    client.list('~/pulls', reply.listOf(reply.pull), { state: 'open' }),
  );
  const openNumbers = new Set(open.map(({ number }) => number));
  const others = await toItems(
    client,
    issues.filter(({ number }) => !openNumbers.has(number)),
  );
  const linked =
    others.length > MAX_DEPENDENCY_READS
      ? others
      : await pLimit(4).map(others, (item) => withDependencies(client, item));
  return {
    items: [...linked, ...open.map(reply.fromPull)],
    complete: since === null,
    cursor: stamp(startedAt + client.clockLeadMs - CURSOR_OVERLAP_MS),
  };
}

export async function readOpenedByViewer(
  client: GiteaClient,
  kind: ItemKind,
  since: number,
): Promise<ForgeItem[]> {
  const { login } = await client.request('GET', '/user', reply.user);
  // Missing an item would repeat a write, so a server whose clock is behind ours is asked from earlier on.
  const from = Math.max(0, since + Math.min(0, client.clockLeadMs) - ROUNDING_MS);
  const type = kind === 'pr' ? 'pulls' : 'issues';
  const rows = await listIssues(client, { state: 'all', type, created_by: login, since: stamp(from) });
  const items = await toItems(
    client,
    rows.filter((row) => row.created_at >= from),
  );
  return items.filter((item) => item.kind === kind && item.author === login);
}

function listIssues(client: GiteaClient, query: Record<string, string>): Promise<reply.Issue[]> {
  return whereEnabled(client, query.type === 'pulls' ? 'has_pull_requests' : 'has_issues', () =>
    client.list('~/issues', reply.listOf(reply.issue), query),
  );
}

/** Gitea answers 404 for the lists of a repository that is missing, is empty, or has that feature turned off. */
async function whereEnabled<Row>(
  client: GiteaClient,
  feature: 'has_issues' | 'has_pull_requests',
  list: () => Promise<Row[]>,
): Promise<Row[]> {
  try {
    return await list();
  } catch (error) {
    if (!isRefusal(error, 404)) throw error;
    const repository = await readRepository(client);
    const elsewhere = feature === 'has_issues' ? Boolean(repository.external_tracker) : repository.mirror;
    if (!repository[feature] || elsewhere) return [];
    throw error;
  }
}

/** In the list of issues, a pull request comes without its branches. */
async function toItems(client: GiteaClient, rows: reply.Issue[]): Promise<ForgeItem[]> {
  const items: ForgeItem[] = [];
  for (const row of rows) {
    const item = row.pull_request
      ? await readItem(client, { kind: 'pr', number: row.number })
      : reply.fromIssue(row);
    if (item) items.push(item);
  }
  return items;
}

function stamp(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}
