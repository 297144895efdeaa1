import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Mirror } from '../../../engine/git/mirror.ts';
import { detectFolders } from '../../../engine/repos/detect-commands.ts';
import { detectConventions } from '../../../engine/repos/detect-conventions.ts';
import { Tree } from '../../../engine/repos/tree.ts';
import {
  createRepository,
  removeTemporaryFolders,
  temporaryFolder,
  type TestRepository,
} from '../../support/git.ts';

afterAll(removeTemporaryFolders);

async function mirrored(repository: TestRepository) {
  const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
  const sha = await mirror.fetch(repository.path, 'refs/heads/main', 'refs/heads/main');
  return [mirror, sha, await Tree.of(mirror, sha)] as const;
}

test('each project of a monorepo gets its own commands', async () => {
  const node = '{"scripts":{"test":"node t"}}';
  const [, , tree] = await mirrored(
    createRepository({
      'berry/package.json': '{"packageManager":"yarn@4.1.0","scripts":{"test":"t"}}',
      'broken/package.json': '{',
      'bun/package.json': node,
      'bun/bun.lockb': '',
      'classic/package.json': node,
      'classic/yarn.lock': '',
      'go/go.mod': '',
      'made/package.json': '{}',
      'made/package-lock.json': '{}',
      'made/Makefile': 'check: all\n',
      'pip/requirements.txt': '',
      'pnpm/pnpm-lock.yaml': '',
      'pnpm/apps/wéb/package.json': node,
      'poetry/pyproject.toml': '[tool.poetry]',
      'rust/Cargo.toml': '',
      'rust/package.json': '{"scripts":{"test":"echo no test specified"}}',
      'uv/pyproject.toml': '[project]',
      'uv/uv.lock': '',
      'test/fixtures/package.json': node,
    }),
  );
  expect((await detectFolders(tree)).map(({ workdir, setup, verify }) => [workdir, setup, verify])).toEqual([
    [null, null, null],
    ['berry', 'yarn install --immutable', 'yarn test'],
    ['broken', null, null],
    ['bun', 'bun install --frozen-lockfile', 'bun run test'],
    ['classic', 'yarn install --frozen-lockfile', 'yarn test'],
    ['go', null, 'go test ./...'],
    ['made', 'npm ci', 'make check'],
    ['pip', expect.stringContaining('pip install -r requirements.txt'), '.venv/bin/python -m pytest'],
    ['pnpm/apps/wéb', 'pnpm install --frozen-lockfile', 'pnpm test'],
    ['poetry', 'poetry install', 'poetry run pytest'],
    ['rust', null, 'cargo test'],
    ['uv', 'uv sync --frozen', 'uv run pytest'],
  ]);
});

test('conventions come from files and history', async () => {
  const repository = createRepository({ 'README.md': '![coverage](https://elsewhere.test/coverage.svg)' });
  expect(await detectConventions(...(await mirrored(repository)))).toEqual({
    signOff: null,
    conventional: false,
    mostlySigned: false,
    templates: [],
    badge: null,
  });

  const badge = 'https://codecov.io/gh/acme/api/graph/badge.svg?token=A';
  const signOff = '\n\nSigned-off-by: Maintainer <maintainer@example.test>';
  repository.commit(
    { 'README.md': `[![c](${badge})](https://codecov.io/gh/acme/api)` },
    `docs: a badge${signOff}`,
  );
  repository.commit({ '.github/PULL_REQUEST_TEMPLATE.md': '## Why' }, `chore(repo)!: a template${signOff}`);
  expect(await detectConventions(...(await mirrored(repository)))).toMatchObject({
    signOff: 'Most recent commits are signed off',
    conventional: true,
    templates: ['.github/PULL_REQUEST_TEMPLATE.md'],
    badge,
  });
});
