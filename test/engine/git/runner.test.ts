import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { httpConfig } from '../../../engine/git/http-remote.ts';
import { git, gitVersion, ownerIdentity } from '../../../engine/git/runner.ts';
import { createRepository, removeTemporaryFolders, temporaryFolder } from '../../support/git.ts';

beforeAll(gitVersion);
afterEach(() => vi.unstubAllEnvs());
afterAll(removeTemporaryFolders);

function script(file: string, body: string) {
  writeFileSync(file, `#!/bin/sh\n${body}\n`);
  chmodSync(file, 0o755);
}

/** Puts a shell script first on the PATH as git, and returns a folder to run it in. */
function standIn(body: string) {
  const folder = temporaryFolder();
  script(join(folder, 'git'), body);
  vi.stubEnv('PATH', `${folder}:/usr/bin:/bin`);
  return folder;
}

function ownerConfig(text: string) {
  const file = join(temporaryFolder(), 'gitconfig');
  writeFileSync(file, text);
  vi.stubEnv('GIT_CONFIG_GLOBAL', file);
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
}

describe('the git runner', () => {
  it("passes input, returns expected exits and throws the rest in git's words", async () => {
    const { path } = createRepository();
    expect((await git(path, ['stripspace'], { input: 'é  \n\n' })).stdout).toBe('é\n');
    expect((await git(path, ['stripspace'])).stdout).toBe('');
    const quiet = ['rev-parse', '--quiet', '--verify', 'absent'];
    expect((await git(path, quiet, { expect: [1] })).code).toBe(1);
    await expect(git(path, quiet)).rejects.toThrow('git rev-parse failed: exit code 1');
    await expect(git(path, ['cat-file', '-p', 'absent'])).rejects.toThrow('Not a valid object name absent');
    await expect(git(join(path, 'gone'), ['status'])).rejects.toThrow('does not exist');
  });

  it('says when git is missing or too old', async () => {
    vi.stubEnv('PATH', temporaryFolder());
    await expect(git(temporaryFolder(), ['status'])).rejects.toThrow('Git is not installed');
    standIn('echo git version 2.25.1');
    // The query gives a copy that has not yet asked git for its version.
    const fresh = await import(`${import.meta.resolve('../../../engine/git/runner.ts')}?fresh`);
    await expect(fresh.git(temporaryFolder(), ['status'])).rejects.toThrow('needs git 2.32 or newer');
  });

  it('runs at most four processes at once', async () => {
    const folder = standIn('touch live/$$; sleep 0.1; ls live | wc -l; rm live/$$');
    mkdirSync(join(folder, 'live'));
    const results = await Promise.all(Array.from({ length: 16 }, () => git(folder, ['status'])));
    expect(Math.max(...results.map(({ stdout }) => Number(stdout)))).toBeLessThanOrEqual(4);
  });

  it('stops a git that stalls or prints too much, and never takes a kill for success', async () => {
    await expect(git(standIn('exec sleep 600'), ['fetch'], { stallMs: 200 })).rejects.toThrow('no progress');
    expect(await git(standIn('exec yes'), ['log'], { maxBytes: 4 })).toMatchObject({
      stdout: 'y\ny\n',
      truncated: true,
    });
    await expect(git(standIn('kill -9 $$'), ['log'])).rejects.toThrow('it was killed');
  });

  it('keeps a credential off the command line and out of errors', async () => {
    const folder = standIn('echo "$@" > arguments; env | grep Authorization >&2; exit 128');
    const config = { 'http.extraHeader': 'Authorization: token dummy-credential' };
    const error = await git(folder, ['fetch'], { config }).catch((thrown: Error) => thrown.message);
    expect(error).toMatch(/Authorization: token \*\*\*$/);
    expect(readFileSync(join(folder, 'arguments'), 'utf8')).toBe('fetch\n');
  });

  it("is not swayed by the owner's settings, environment or hooks", async () => {
    const repo = createRepository({ 'a.txt': 'one\n' });
    const program = join(temporaryFolder(), 'program');
    script(program, 'touch "$0.ran"');
    mkdirSync(join(repo.path, '.git/hooks'));
    script(join(repo.path, '.git/hooks/pre-commit'), program);
    repo.write({ 'a.txt': 'two\n', '.gitattributes': '* diff=mine filter=mine\n' });
    ownerConfig(
      `[color]\ndiff = always\n[diff]\nnoprefix = true\nexternal = ${program}\n[diff "mine"]\ntextconv = ${program}\n` +
        `[filter "mine"]\nclean = ${program}\n[commit]\ngpgSign = true\n[gpg]\nprogram = ${program}\n`,
    );
    vi.stubEnv('GIT_EXTERNAL_DIFF', program);
    vi.stubEnv('GIT_DIR', temporaryFolder());
    vi.stubEnv('EDITOR', program);
    expect((await git(repo.path, ['diff'])).stdout).toContain(
      '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n',
    );
    await git(repo.path, ['commit', '-am', 'Two'], {
      config: { 'user.name': 'Skep', 'user.email': 'skep@localhost' },
    });
    expect(existsSync(`${program}.ran`)).toBe(false);
  });

  it("carries over the owner's proxy and certificates, and nothing else about the network", async () => {
    ownerConfig(
      '[http]\nproxy = http://127.0.0.1:9\nextraHeader = X-Private: 1\ncookieFile = /cookies\n' +
        '[http "https://forge.test"]\nsslCAInfo = /authority.pem\n',
    );
    const url = 'https://forge.test/acme/api.git';
    const config = await httpConfig(url, 'token dummy');
    const { stdout } = await git(temporaryFolder(), ['config', '--get-urlmatch', 'http', url], { config });
    expect(stdout).toContain('http.proxy http://127.0.0.1:9\n');
    expect(stdout).toContain('http.sslcainfo /authority.pem\n');
    expect(JSON.stringify(config)).not.toMatch(/X-Private|cookies/);
  });

  it("finds the owner's identity, a repository's own first", async () => {
    ownerConfig('[user]\nname = The Owner\n');
    expect(await ownerIdentity()).toBeNull();
    ownerConfig('[user]\nname = The Owner\nemail = home@example.test\n');
    const repo = createRepository();
    repo.git('config', 'user.email', 'work@example.test');
    expect(await ownerIdentity()).toEqual({ name: 'The Owner', email: 'home@example.test' });
    expect(await ownerIdentity(repo.path)).toEqual({ name: 'The Owner', email: 'work@example.test' });
  });
});
