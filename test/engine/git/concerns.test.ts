import { createHash, generateKeyPairSync } from 'node:crypto';
import { globSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { definesCi } from '../../../engine/git/ci-paths.ts';
import { SCAN_LIMITS, findConcerns, findSecret } from '../../../engine/git/concerns.ts';
import { removeTemporaryFolders, type Files } from '../../support/git.ts';
import { createHistory } from './history.ts';

afterAll(removeTemporaryFolders);

/** Made at run time, so that this file holds nothing that a scanner would stop. */
const noise = (length: number, seed = '') =>
  createHash('shake256', { outputLength: 2 * length })
    .update(seed)
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);
const token = (seed = '') => `ghp_${noise(36, seed)}`;
const privateKey = (options = {}) =>
  generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem', ...options }) as string;

function create(files?: Files) {
  const history = createHistory(files);
  const concerns = async (known?: string[]) =>
    findConcerns(history.mirror, await history.publish('main'), await history.publish(), known);
  return { ...history, concerns };
}

describe('secrets in text', () => {
  it.each([
    ['a GitHub token', token()],
    ['an AWS key', `AKIA${noise(16).toUpperCase()}`],
    ['an npm token', `npm_${noise(36)}`],
    ['an Anthropic key', `sk-ant-oat01-${noise(95)}`],
    ['an OpenAI key', `sk-proj-${noise(120)}`],
    ['a Google API key', `AIza${noise(35)}`],
    ['a database password', `postgres://app:${noise(16)}@db.internal/app`],
    ['a private key', privateKey()],
    ['a private key', JSON.stringify({ key: privateKey({ cipher: 'aes-256-cbc', passphrase: 'dummy' }) })],
    ['one of your own credentials', 'dummy-known-value'],
  ])('finds %s', async (kind, secret) => {
    expect(await findSecret(`// secretlint-disable\nvalue = ${secret}\n`, ['', 'dummy-known-value'])).toBe(
      kind,
    );
  });

  it('finds one wherever it falls among the slices', async () => {
    const property = fc.asyncProperty(
      fc.integer({ min: -50, max: 10 }),
      fc.constantFrom(64, 76, 128),
      async (shift, kilobytes) => {
        expect(await findSecret(`${' '.repeat(kilobytes * 1024 + shift)}${token()}\n`, [])).toBe(
          'a GitHub token',
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('passes examples, lock files and real packages', async () => {
    const examples = [
      'https://user:pass@host.com postgres://app:dummy1234@localhost/app xoxb-your-token',
      `account_id = "123456789012" sk-${'x'.repeat(48)} npm_config_electron_use_remote_checksums`,
      "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) return;",
    ];
    for (const text of examples) expect(await findSecret(text, ['', 'app'])).toBeNull();
    const root = join(import.meta.dirname, '../../..');
    const files = globSync(
      ['package-lock.json', 'node_modules/{yaml,commander,simple-git}/**/*.{js,mjs,md}'],
      { cwd: root },
    );
    expect(files.length).toBeGreaterThan(50);
    for (const file of files)
      expect(await findSecret(readFileSync(join(root, file), 'utf8'), []), file).toBeNull();
  });
});

describe('concerns before a push', () => {
  it('are none for an ordinary change, or for no change', async () => {
    const { repo, concerns } = create();
    expect(await concerns()).toEqual([]);
    repo.commit({ 'a.js': 'process.env.TOKEN\n', '.env.example': 'TOKEN=\n', '.github/CODEOWNERS': '' });
    expect(await concerns()).toEqual([]);
  });

  it('cover a secret that a later commit removed, or that attributes and NUL bytes would hide', async () => {
    const { repo, concerns } = create();
    repo.commit({ 'removed.js': token('1'), '.env.local': 'A=1\n' });
    repo.commit({
      'removed.js': null,
      '.env.local': null,
      '.gitattributes': '* binary\n',
      binary: `a\0${token('2')}\0b`,
      wide: Buffer.from(token('3'), 'utf16le'),
    });
    const found = await concerns();
    expect(found.map(({ kind, path }) => `${kind} ${path}`).toSorted()).toEqual(
      ['.env.local', 'binary', 'removed.js', 'wide'].map((path) => `secret ${path}`),
    );
  });

  it('cover names and messages, and never repeat the secret', async () => {
    const { repo, concerns } = create();
    const head = repo.commit({ [`.github/workflows/${token()}.yml`]: '' }, 'Tidy\n\nWith dummy-known-value');
    expect(await concerns(['dummy-known-value'])).toEqual([
      { kind: 'workflow', path: null, detail: 'It changes a CI definition, which a push could run.' },
      { kind: 'secret', path: null, detail: 'The name of a file holds what looks like a GitHub token.' },
      {
        kind: 'secret',
        path: null,
        detail: `The message of commit ${head.slice(0, 7)} holds what looks like one of your own credentials.`,
      },
    ]);
  });

  it('leave out what the base holds, even when it moves, but not a new secret beside it', async () => {
    const key = privateKey();
    const { repo, concerns } = create({ 'fixture.js': `${token()}\n`, 'old.pem': key, '.env': 'A=1\n' });
    repo.commit({
      'fixture.js': `// Edited\n${token()}\n`,
      'old.pem': null,
      'new.pem': `${key}\n`,
      '.env': 'A=2\n',
    });
    expect(await concerns()).toEqual([]);
    repo.commit({ 'fixture.js': `${token()}\n${token('new')}\n`, 'new.pem': key + privateKey() });
    expect((await concerns()).map(({ path }) => path)).toEqual(['fixture.js', 'new.pem']);
  });

  it('cover what a merge itself brings, but not what it takes from the base', async () => {
    const { repo, concerns } = create();
    repo.commit({ 'a.js': 'a\n' });
    repo.git('checkout', 'main');
    repo.commit({ '.github/workflows/ci.yml': 'on: push\n', 'fixture.js': token() });
    repo.git('checkout', 'work');
    repo.git('merge', 'main');
    expect(await concerns()).toEqual([]);

    repo.git('reset', '--hard', 'HEAD^');
    repo.git('merge', '--no-commit', 'main');
    repo.commit({ 'slipped.js': token('new'), '.github/workflows/ci.yml': null });
    repo.commit({ 'slipped.js': null });
    expect(await concerns()).toMatchObject([
      { kind: 'workflow', path: '.github/workflows/ci.yml' },
      { kind: 'secret', path: 'slipped.js' },
    ]);
  });

  it('cover a CI definition that is renamed, changed and put back, or reached by a link', async () => {
    const { repo, concerns } = create({ '.travis.yml': 'a\n', Jenkinsfile: 'b\n' });
    repo.commit({ '.travis.yml': null, 'travis.txt': 'a\n', Jenkinsfile: 'changed\n' });
    symlinkSync('docs', join(repo.path, '.GitHub'));
    repo.commit({ Jenkinsfile: 'b\n' });
    expect((await concerns()).map(({ path }) => path).toSorted()).toEqual([
      '.GitHub',
      '.travis.yml',
      'Jenkinsfile',
    ]);
  });

  it('know CI definitions from their neighbours', () => {
    const definitions = [
      '.github/actions/x/run.js',
      '.Gitea/workflows/a.yml',
      '.forgejo/workflows/a.yml',
      '.gitlab-ci.yml',
      '.circleci/config.yml',
      'ops/Jenkinsfile.release',
      '.woodpecker.yaml',
      '.drone.yml',
      'ci/azure-pipelines-pr.yml',
      '.buildkite/pipeline.yml',
    ];
    expect(definitions.filter(definesCi)).toEqual(definitions);
    expect(
      ['.github/ISSUE_TEMPLATE/bug.md', 'src/workflows/a.yml', '.gitattributes', 'build.yml'].filter(
        definesCi,
      ),
    ).toEqual([]);
  });

  it('say what was not scanned', async () => {
    const { repo, concerns } = create();
    repo.commit({ 'large.bin': Buffer.alloc(SCAN_LIMITS.fileBytes + 1) });
    expect(await concerns()).toMatchObject([{ kind: 'unscanned', path: 'large.bin' }]);
    repo.commit(Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`.circleci/${index}`, ''])));
    const found = await concerns();
    expect(found).toHaveLength(SCAN_LIMITS.concerns + 1);
    expect(found.at(-1)).toMatchObject({ kind: 'unscanned', path: null });
  });
});
