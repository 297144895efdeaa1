import { randomBytes } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { freePort } from '../../support/gitea-server.ts';
import { giteaSkipReason, startGitea, type Gitea } from '../../support/gitea.ts';
import { until } from '../../support/processes.ts';
import { filesHolding } from '../../support/secret-search.ts';
import { Skep, stopEverySkep } from '../../support/skep.ts';
import { startOwner } from './owner.ts';

const SUITE = 'signing in to Gitea';

describe.skipIf(await giteaSkipReason(SUITE))(SUITE, () => {
  let gitea: Gitea;
  beforeAll(async () => {
    gitea = await startGitea();
    await gitea.createRepo({ name: 'acme/api', private: true });
  });
  afterAll(() => gitea.stop());
  afterEach(stopEverySkep);
  const paste = (token: string, url = gitea.url) =>
    ({ kind: 'gitea', url, method: { by: 'token', token } }) as const;
  const configured = (url = gitea.url) => ({
    forges: { home: { kind: 'gitea', url, poll: '1h' } },
    repos: [{ name: 'acme/api', forge: 'home' }],
  });

  test('a pasted token is tried, sealed, kept over a restart and forgotten at sign-out', async () => {
    const first = await startOwner({ settings: '# Mine\nlevel: 2\n' });
    expect(first.keychain.touches).toBe(0);
    const typed = `${gitea.url.replace('http://', '')}/api/v1/`;
    const result = await first.call('accounts.signIn', paste(` ${gitea.token}\n`, typed));
    expect(result).toEqual({ forge: 'gitea', login: 'maintainer', missing: [] });
    expect(first.yaml()).toContain('# Mine');
    expect(parse(first.yaml()).forges).toEqual({
      gitea: { kind: 'gitea', url: gitea.url, auth: 'keychain' },
    });
    await first.close();

    first.keychain.touches = 0;
    const owner = await startOwner({ home: first.home, keychain: first.keychain });
    expect(owner.rows('forges')).toMatchObject([{ id: 'gitea', signedIn: true, quotas: [] }]);
    expect(owner.keychain.touches).toBe(0);
    expect(await owner.call('forges.repositories', { forge: 'gitea' })).toMatchObject([{ name: 'acme/api' }]);
    expect(filesHolding(owner.home, gitea.token)).toEqual([]);

    await owner.call('accounts.signOut', { forge: 'gitea' });
    expect(owner.rows('forges')).toMatchObject([{ signedIn: false }]);
    await expect(owner.call('accounts.check', { forge: 'gitea' })).rejects.toThrow('not signed in');
  });

  test('a bad sign-in names its cause, quotes no secret and leaves the good one in place', async () => {
    const owner = await startOwner();
    await owner.call('accounts.signIn', paste(gitea.token));
    const before = owner.yaml();
    for (const [method, cause] of [
      [{ by: 'token', token: 'dummy_wrong_token' }, 'does not accept the token'],
      [{ by: 'token', token: 'dummy_wrong\ntoken' }, 'holds spaces'],
      [{ by: 'token', token: ' ' }, 'is empty'],
      [{ by: 'variable', variable: 'dummy_wrong_token' }, 'its name, not its value'],
      [{ by: 'gh' }, 'take a token'],
    ] as const) {
      const said = await owner
        .call('accounts.signIn', { kind: 'gitea', url: gitea.url, method })
        .catch(String);
      expect(said).toContain(cause);
      expect(said).not.toContain('dummy_wrong');
    }
    expect(owner.yaml()).toBe(before);
    expect((await owner.call('accounts.check', { forge: 'gitea' })).login).toBe('maintainer');
  });

  test('repositories are read as soon as there is a sign-in, and a changed key asks for a new one', async () => {
    const first = await startOwner({ settings: configured() });
    await until(() => first.rows('repos')[0]!.problem);
    expect(first.rows('forges')).toMatchObject([{ trouble: 'sign-in', repos: 1 }]);
    expect((await first.call('accounts.signIn', paste(gitea.token))).forge).toBe('home');
    await until(() => first.rows('repos')[0]!.syncedAt);
    expect(first.rows('forges')).toMatchObject([{ trouble: null }]);
    await first.close();

    first.keychain.key = randomBytes(32);
    const owner = await startOwner({ home: first.home, keychain: first.keychain });
    expect(await until(() => owner.rows('repos')[0]!.problem)).toContain('keychain cannot open');
    expect(owner.rows('forges')).toMatchObject([{ trouble: 'sign-in' }]);
  });

  test('a stored token does not follow the forge to another address', async () => {
    const owner = await startOwner();
    await owner.call('accounts.signIn', paste(gitea.token));
    await owner.call('settings.set', { path: ['forges', 'gitea', 'url'], value: `${gitea.url}/other` });
    await expect(owner.call('accounts.check', { forge: 'gitea' })).rejects.toThrow('not signed in');
  });

  test('a forge that does not answer is offline, not signed out', async () => {
    const settings = configured(`http://127.0.0.1:${await freePort()}`);
    Object.assign(settings.forges.home, { token_env: 'GITEA_TOKEN' });
    const owner = await startOwner({ settings, env: { GITEA_TOKEN: 'dummy' } });
    await until(() => owner.rows('repos')[0]!.problem);
    expect(owner.rows('forges')).toMatchObject([{ trouble: 'offline', signedIn: true }]);
  });

  test('with no keychain nothing is stored, and a variable does instead', async () => {
    const owner = await startOwner();
    owner.keychain.available = false;
    await expect(owner.call('accounts.signIn', paste(gitea.token))).rejects.toThrow(
      /no keychain.*token_env.*gh/,
    );
    expect(owner.rows('forges')).toEqual([]);

    const skep = await new Skep({}, { GITEA_TOKEN: gitea.token }).start();
    await expect(skep.call('accounts.signIn', paste(gitea.token))).rejects.toThrow(/skep serve.*token_env/);
    await skep.call('accounts.signIn', {
      kind: 'gitea',
      url: gitea.url,
      method: { by: 'variable', variable: '$GITEA_TOKEN' },
    });
    expect((await skep.cli('doctor')).stdout).toContain('Signed in as maintainer');
    for (const home of [owner.home, skep.home]) expect(filesHolding(home, gitea.token)).toEqual([]);
  });
});
