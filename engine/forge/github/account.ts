import { z } from 'zod';
import type { Account, RepoChoice } from '../server.ts';
import { PAGE_SIZE, type Answer } from './answer.ts';
import { CHECKS_REMEDY, permissionRemedy, scopeRemedy, scopesOf } from './refusals.ts';
import * as reply from './replies.ts';
import type { Transport } from './transport.ts';

const APP_NEEDS = [
  { name: 'contents', level: 'write', optional: false },
  { name: 'issues', level: 'write', optional: false },
  { name: 'pull_requests', level: 'write', optional: false },
  { name: 'checks', level: 'read', optional: false },
  { name: 'statuses', level: 'read', optional: false },
  { name: 'workflows', level: 'write', optional: true },
];
const LEVELS = ['read', 'write', 'admin'];

const owned = z.array(reply.repository);
const installed = z.object({ repositories: owned }).transform((page) => page.repositories);

function askUser(transport: Transport, unconditional = false): Promise<Answer> {
  return transport.send({ method: 'GET', url: `${transport.apiUrl}/user`, repo: null, unconditional });
}

export async function readViewer(transport: Transport): Promise<string> {
  const { app } = transport.options.credential;
  transport.quota.admit(null);
  return app ? app.login() : transport.parse(await askUser(transport), reply.user).login;
}

export async function readAccount(transport: Transport): Promise<Account> {
  const { options } = transport;
  const { app } = options.credential;
  if (app) {
    const login = await readViewer(transport);
    const held = await app.permissions(null);
    const lacking = APP_NEEDS.filter(
      ({ name, level }) => LEVELS.indexOf(held[name] ?? '') < LEVELS.indexOf(level),
    );
    const missing = lacking.map(({ name, level, optional }) => {
      const permission = `${name}: ${level}`;
      return { permission, optional, remedy: permissionRemedy(options, permission) };
    });
    return { login, missing };
  }

  let answer = await askUser(transport);
  const { login } = transport.parse(answer, reply.user);
  // Its other permissions show only when a request is refused.
  if ((await transport.token(null)).startsWith('github_pat_')) {
    return { login, missing: [{ permission: 'Checks API', optional: true, remedy: CHECKS_REMEDY }] };
  }
  if (answer.status === 304 && !scopesOf(answer.headers)) answer = await askUser(transport, true);
  const scopes = scopesOf(answer.headers);
  const missing = ['repo', 'workflow']
    .filter((scope) => scopes?.includes(scope) === false)
    .map((scope) => ({
      permission: scope,
      optional: scope === 'workflow' || scopes!.includes('public_repo'),
      remedy: scopeRemedy(options, scope),
    }));
  return { login, missing };
}

export async function readRepositories(transport: Transport): Promise<RepoChoice[]> {
  const { app } = transport.options.credential;
  const found = new Map<number, reply.Repository>();
  async function gather(path: string, schema: z.ZodType<reply.Repository[]>, token?: string): Promise<void> {
    const pages = transport.pages(`${transport.apiUrl}${path}?per_page=${PAGE_SIZE}`, async (url) => {
      const answer = await transport.send({ method: 'GET', url, repo: null, token });
      return { ...answer, data: transport.parse(answer, schema) };
    });
    for await (const page of pages) for (const row of page) found.set(row.id, row);
  }

  transport.quota.admit('core');
  if (!app) await gather('/user/repos', owned);
  for (const token of (await app?.installationTokens()) ?? [])
    await gather('/installation/repositories', installed, token);
  return (
    [...found.values()]
      // An installation's rights are the App's, and its rows do not show them.
      .filter((row) => !row.archived && (app || row.permissions?.push))
      .sort((a, b) => (b.pushed_at ?? 0) - (a.pushed_at ?? 0))
      .map((row) => ({ name: row.full_name, private: row.private, description: row.description }))
  );
}
