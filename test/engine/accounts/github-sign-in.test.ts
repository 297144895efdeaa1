import childProcess from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { tokenByDevice } from '../../../engine/accounts/device-flow.ts';
import type { SignInMethod } from '../../../engine/contract/accounts.ts';
import { ghSkipReason, throwAwayGh } from '../../support/gh.ts';
import { startGitHub, type GitHub } from '../../support/github/index.ts';
import { scratchFolder, until } from '../../support/processes.ts';
import { filesHolding } from '../../support/secret-search.ts';
import { startOwner } from './owner.ts';

let github: GitHub;
beforeEach(async () => void (github = await startGitHub({ deviceInterval: 0 })));
afterEach(() => github.stop());

const by = (method: SignInMethod, anyway = false) => ({ url: github.url, method, anyway });
const configured = (entry: object = {}, repos = ['acme/api']) => ({
  forges: { hub: { kind: 'github', url: github.url, poll: '1h', ...entry } },
  repos: repos.map((name) => ({ name, forge: 'hub' })),
});

function cachedFor(home: string) {
  const database = new Database(join(home, 'skep.db'), { readonly: true });
  onTestFinished(() => void database.close());
  return database.prepare('select distinct forge from cached_replies').pluck().all();
}

/** Every way of starting a program ends in this method. */
function recordArguments() {
  const spawn = vi.spyOn(childProcess.ChildProcess.prototype as any, 'spawn');
  onTestFinished(() => spawn.mockRestore());
  return () => spawn.mock.calls.map(([options]: any[]) => options.args.join(' ')).join('\n');
}

test('a pasted token reaches no file, argument or view, and signing out drops what it read', async () => {
  await github.createRepo({ name: 'acme/api', private: true });
  const started = recordArguments();
  const owner = await startOwner();
  const { forge } = await owner.call('accounts.signIn', by({ by: 'token', token: github.token }));
  expect(forge).toBe('github');
  expect(owner.rows('forges')[0]!.quotas).toMatchObject([
    { resource: 'core', remaining: github.quota().remaining },
  ]);
  expect(await owner.call('forges.repositories', { forge: 'github' })).toMatchObject([{ name: 'acme/api' }]);
  await owner.call('repos.add', { source: `${github.url}/acme/api` });
  await until(() => owner.rows('repos')[0]?.syncedAt);

  expect(started()).toContain('fetch');
  const shown = JSON.stringify([
    owner.rows('forges'),
    owner.rows('repos'),
    await owner.call('settings.get', {}),
  ]);
  for (const form of [github.token, btoa(`x-access-token:${github.token}`)])
    expect(started() + shown).not.toContain(form);
  expect(filesHolding(owner.home, github.token)).toEqual([]);

  expect(cachedFor(owner.home)).toEqual(['github']);
  await owner.call('accounts.signOut', { forge: 'github' });
  expect(owner.rows('forges')).toMatchObject([{ signedIn: false, trouble: 'sign-in', quotas: [] }]);
  expect(cachedFor(owner.home)).toEqual([]);
});

test('a missing permission is named with its remedy, and saved only on request', async () => {
  const owner = await startOwner();
  const token = await github.createToken('maintainer', ['gist']);
  expect(await owner.call('accounts.signIn', by({ by: 'token', token }))).toMatchObject({
    forge: null,
    missing: [
      { permission: 'repo', optional: false },
      { permission: 'workflow', optional: true },
    ],
  });
  expect(owner.yaml()).toBe('');

  await owner.call('accounts.signIn', by({ by: 'token', token }, true));
  expect((await owner.call('app.doctor', {})).find(({ id }) => id === 'forge:github')).toMatchObject({
    state: 'failed',
    detail: 'Signed in as maintainer, without repo, workflow.',
    remedy: expect.stringMatching(/Add the repo scope.*Add the workflow scope/),
  });
});

test('a limit shows with its end', async () => {
  const owner = await startOwner({
    settings: configured({ token_env: 'TOKEN' }, []),
    env: { TOKEN: github.token },
  });
  expect(owner.rows('forges')).toMatchObject([{ quotas: [], blockedUntil: null, variable: 'TOKEN' }]);
  github.setQuota({ remaining: 0, resetIn: 600 });
  await expect(owner.call('accounts.check', { forge: 'hub' })).rejects.toThrow('limiting');
  expect(owner.rows('forges')).toMatchObject([
    { quotas: [{ remaining: 0 }], blockedUntil: github.quota().reset * 1000 },
  ]);
});

describe.skipIf(await ghSkipReason('the gh command'))('the gh command', () => {
  test('its login is offered, taken without being stored, and asked for again once it is refused', async () => {
    await github.createRepo({ name: 'acme/api', private: true });
    const gh = await throwAwayGh();
    const owner = await startOwner({ settings: configured({ token_env: 'UNSET' }), env: gh.env });
    owner.keychain.available = false;
    const offered = async () => (await owner.call('accounts.offer', { url: github.url })).gh;
    expect(await offered()).toEqual({ installed: true, login: null });
    await expect(owner.call('accounts.signIn', by({ by: 'gh' }))).rejects.toThrow('gh auth login');

    gh.signIn(github.url, 'maintainer', github.token);
    expect(await offered()).toEqual({ installed: true, login: 'maintainer' });
    expect(await owner.call('accounts.signIn', by({ by: 'gh' }))).toEqual({
      forge: 'hub',
      login: 'maintainer',
      missing: [],
    });
    expect(parse(owner.yaml()).forges.hub).toEqual({
      kind: 'github',
      url: github.url,
      poll: '1h',
      auth: 'gh',
    });
    await until(() => owner.rows('repos')[0]!.syncedAt);
    expect(filesHolding(owner.home, github.token)).toEqual([]);

    await github.revokeToken(github.token);
    await expect(owner.call('repos.sync', { repo: 'acme/api' })).rejects.toThrow('the gh command');
    expect(owner.rows('forges')).toMatchObject([{ trouble: 'sign-in' }]);
    gh.signIn(github.url, 'collaborator', await github.createToken('collaborator'));
    await until(
      async () =>
        (await owner.call('accounts.check', { forge: 'hub' }).catch(() => null))?.login === 'collaborator',
    );
    await owner.call('accounts.signIn', by({ by: 'gh' }));
    await until(() => owner.rows('repos')[0]!.problem === null);

    await owner.call('accounts.signOut', { forge: 'hub' });
    await expect(owner.call('accounts.check', { forge: 'hub' })).rejects.toThrow('not signed in');
  });
});

test('with no gh on the PATH, that is what is said', async () => {
  const owner = await startOwner({ env: { PATH: scratchFolder() } });
  expect((await owner.call('accounts.offer', { url: github.url })).gh.installed).toBe(false);
  await expect(owner.call('accounts.signIn', by({ by: 'gh' }))).rejects.toThrow('not on your PATH');
});

describe('a GitHub App', () => {
  test('it reads each repository with the token of its own installation', async () => {
    const names = ['acme/api', 'other/site', 'third/left-out'];
    for (const name of names) await github.createRepo({ name, private: true });
    const app = await github.createApp();
    const owner = await startOwner({ settings: configured({}, names) });
    // As a one-line field hands it over.
    const method = { by: 'app', appId: `${app.id}`, key: app.privateKey.replaceAll('\n', ' ') } as const;
    await expect(owner.call('accounts.signIn', by(method))).rejects.toThrow('not installed on any account');

    await Promise.all([app.install('acme'), app.install('other')]);
    expect(await owner.call('accounts.signIn', by(method))).toMatchObject({ forge: 'hub', login: app.login });
    await until(() =>
      owner.rows('repos').every(({ syncedAt, problem }) => syncedAt ?? problem?.includes('not installed')),
    );
    expect(owner.rows('repos').map(({ problem }) => problem)).toEqual([
      null,
      null,
      expect.stringContaining('not installed on third/left-out'),
    ]);
    const listed = await owner.call('forges.repositories', { forge: 'hub' });
    expect(listed.map(({ name }) => name).sort()).toEqual(names.slice(0, 2));
    expect(filesHolding(owner.home, app.privateKey.split('\n')[2]!)).toEqual([]);
  });

  test('its key may be in a variable, and a wrong key is refused without being quoted', async () => {
    const app = await github.createApp();
    await app.install();
    const owner = await startOwner({ env: { APP_KEY: app.privateKey.replaceAll('\n', '\\n') } });
    const appId = `${app.id}`;
    const another = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
      type: 'pkcs1',
      format: 'pem',
    });
    for (const [key, cause] of [
      [app.privateKey.slice(0, 400), "not a GitHub App's private key"],
      [another.toString(), `refused the GitHub App ${appId}`],
    ] as const) {
      const said = await owner.call('accounts.signIn', by({ by: 'app', appId, key })).catch(String);
      expect(said).toContain(cause);
      expect(said).not.toContain(key.split('\n')[2]);
    }
    await owner.call('accounts.signIn', by({ by: 'app', appId, keyVariable: 'APP_KEY' }));
    expect(parse(owner.yaml()).forges.github).toMatchObject({
      auth: 'app',
      app_id: appId,
      app_key_env: 'APP_KEY',
    });
    expect((await owner.call('accounts.check', { forge: 'github' })).login).toBe(app.login);
  });
});

describe('the device flow', () => {
  const withClient = async (options = {}) =>
    startOwner({ settings: configured({ client_id: await github.createOAuthApp(options) }, []) });

  test('it saves a token only once the code is approved', async () => {
    const owner = await withClient();
    const server = { url: github.url };
    expect((await owner.call('accounts.offer', server)).hasClientId).toBe(true);
    for (const [end, cause] of [
      [() => github.device.deny(), 'declined'],
      [() => github.device.expire(), 'expired'],
      [
        (flow: string) => owner.call('accounts.cancelDevice', { flow }).then(() => github.device.approve()),
        'cancelled',
      ],
    ] as const) {
      const { flow } = await owner.call('accounts.startDevice', server);
      await end(flow);
      await expect(owner.call('accounts.finishDevice', { flow })).rejects.toThrow(cause);
      expect(owner.rows('forges')).toMatchObject([{ signedIn: false }]);
    }
    const { flow, code, page } = await owner.call('accounts.startDevice', server);
    expect(page).toBe(`${github.url}/login/device`);
    github.device.approve(code);
    expect(await owner.call('accounts.finishDevice', { flow })).toEqual({
      forge: 'hub',
      login: 'maintainer',
      missing: [],
    });
    expect((await owner.call('accounts.check', { forge: 'hub' })).login).toBe('maintainer');
  });

  test('it says what the OAuth App lacks', async () => {
    const start = { url: github.url };
    await expect((await startOwner()).call('accounts.startDevice', start)).rejects.toThrow('client_id');
    await expect(
      (await withClient({ deviceFlow: false })).call('accounts.startDevice', start),
    ).rejects.toThrow('Turn on the device flow');
  });

  test('once told to slow down, it stays slower', async () => {
    // No other timer is this long, so only the pauses between polls are skipped.
    github.switches.deviceInterval = 101;
    const pauses: number[] = [];
    const { setTimeout: real } = globalThis;
    const timers = vi.spyOn(globalThis, 'setTimeout').mockImplementation(((
      then: () => void,
      ms: number,
      ...rest: []
    ) => {
      if (!(ms >= 101_000 && ms < 120_000)) return real(then, ms, ...rest);
      github.advance(ms);
      if (pauses.push(ms / 1000) === 3) github.device.approve();
      return real(then, 0);
    }) as never);
    onTestFinished(() => timers.mockRestore());
    await tokenByDevice({
      url: github.url,
      clientId: await github.createOAuthApp(),
      signal: new AbortController().signal,
      onCode: () => github.device.slowDown(),
    });
    expect(pauses.slice(1)).toEqual([106, 106]);
  });
});
