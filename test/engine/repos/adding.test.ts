import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { Mirror } from '../../../engine/git/mirror.ts';
import { RepoJobs } from '../../../engine/repos/jobs.ts';
import { createRepository, removeTemporaryFolders, temporaryFolder } from '../../support/git.ts';
import { startGitHub } from '../../support/github/index.ts';
import { Skep, stopEverySkep, until } from '../../support/skep.ts';

afterEach(stopEverySkep);
afterAll(removeTemporaryFolders);

const settingsText = (skep: Skep) => readFileSync(join(skep.home, 'skep.yaml'), 'utf8');
const trialFolders = (skep: Skep) => readdirSync(join(skep.home, 'runs'));

test("a repository on a new server is saved in the forge's spelling, and only once", async () => {
  const github = await startGitHub();
  onTestFinished(() => github.stop());
  const { name } = await github.createRepo({
    name: 'maintainer/Honey-API',
    files: { 'api/go.mod': '', DCO: '' },
  });
  const skep = await new Skep('', { TOKEN: github.token }).start();
  const source = ` ${github.url}/${name.toUpperCase()}/pull/3/files `;

  expect(await skep.call('repos.locate', { source })).toMatchObject([{ signIn: { url: github.url } }]);
  await expect(skep.call('repos.add', { source })).rejects.toThrow('not signed in');
  const server = { source, tokenEnv: 'TOKEN', kind: 'github' } as const;
  await expect(skep.call('repos.add', { ...server, workdir: 'web' })).rejects.toThrow('no folder web');
  await expect(skep.call('repos.add', { ...server, copy: { '../a': '/a' } })).rejects.toThrow(
    'inside the repository',
  );
  expect(settingsText(skep)).toBe('');

  expect(await skep.call('repos.add', { ...server, workdir: 'api/' })).toEqual({ repo: name });
  expect(await skep.call('repos.options', { repo: name })).toMatchObject({
    workdir: 'api',
    verify: 'go test ./...',
    commit: { sign_off: true },
  });
  const ssh = `git@${new URL(github.url).hostname}:${name.toLowerCase()}.git`;
  for (const again of [ssh, `gh repo clone ${name.toLowerCase()}`])
    await expect(skep.call('repos.add', { source: again })).rejects.toThrow(
      `already has this repository, as ${name}`,
    );

  const clone = createRepository();
  clone.git('remote', 'add', 'origin', ssh);
  clone.git('remote', 'add', 'upstream', `${github.url}/acme/api.git`);
  expect(await skep.call('repos.locate', { source: clone.path })).toEqual([
    { source: `${github.url}/${name.toLowerCase()}`, local: false, signIn: null, forkOf: 'acme/api' },
    { source: clone.path, local: true, signIn: null, forkOf: null },
  ]);

  await skep.call('repos.update', { repo: name, workdir: '', commit: {}, work: { hold_labels: [] } });
  expect(settingsText(skep)).not.toMatch(/workdir|commit/);
  expect(settingsText(skep)).toContain('hold_labels: []');
});

test('commands are tested confined before saving, and leave nothing after a result, a cancel or a crash', async () => {
  const { path: source } = createRepository({ 'api/answer.txt': '42\n' });
  const skep = await new Skep('').start();
  const env = join(skep.ownerHome, 'env');
  writeFileSync(env, 'mine');
  const tried = { source, workdir: 'api', copy: { 'api/.env': env }, setup: 'cp .env ready' };

  const verify = `grep -q mine ready && test ! -e '${env}'`;
  expect(await skep.call('repos.testSource', { ...tried, verify })).toMatchObject({ result: 'passed' });
  expect(await skep.call('repos.testSource', { ...tried, verify: 'cat answer.txt; exit 3' })).toMatchObject({
    result: 'failed',
    why: expect.stringContaining('exit code 3'),
    output: expect.stringContaining('42'),
  });
  expect(await skep.call('repos.testSource', tried)).toMatchObject({ result: 'skipped' });
  expect([trialFolders(skep), settingsText(skep)]).toEqual([[], '']);

  for (const interrupt of [() => skep.call('repos.cancel', { job: 'slow' }), () => skep.crashAndRestart()]) {
    const slow = skep.call('repos.testSource', { source, job: 'slow', verify: 'touch begun; sleep 600' });
    const outcome = slow.then(
      () => 'finished',
      () => 'interrupted',
    );
    await until('the command', () =>
      existsSync(join(skep.home, 'runs', trialFolders(skep)[0]!, 'checkout/begun')),
    );
    await interrupt();
    expect(await outcome).toBe('interrupted');
    await until('the checkout to go', () => trialFolders(skep).length === 0);
  }
});

test('a download reports its percentage, and can be cancelled', async () => {
  // Git reports on a pack only from a hundred objects up.
  const files = Array.from({ length: 150 }, (_, index) => [`f${index}`, randomBytes(64)]);
  const { path } = createRepository(Object.fromEntries(files));
  const fetch = (mirror: Mirror) => mirror.fetch(path, 'refs/heads/main', 'refs/heads/main');
  const newMirror = () => new Mirror(join(temporaryFolder(), 'mirror.git'));
  const jobs = new RepoJobs();
  const seen: unknown[] = [];
  jobs.onChange(() => seen.push(jobs.progressOf('one')?.percent));
  await jobs.run('one', () => fetch(newMirror()));
  expect(seen).toContain(100);

  const mirror = newMirror();
  let fetching!: Promise<string>;
  const cancelled = jobs.run('two', () => (fetching = fetch(mirror)));
  jobs.cancel('two');
  await expect(cancelled).rejects.toThrow('Cancelled');
  await expect(fetching).rejects.toThrow('Cancelled');
  expect(await mirror.has(await fetch(mirror))).toBe(true);
});
