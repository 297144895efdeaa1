import { afterAll, describe, expect, it } from 'vitest';
import { removeTemporaryFolders } from '../../support/git.ts';
import { flagged, json, link, read, type Files } from './project.ts';

afterAll(removeTemporaryFolders);

const manifest = (scripts: object = {}, more: object = {}) =>
  json({
    scripts: {
      test: 'npm run -s lint && run-s unit:*',
      lint: 'eslint index.js',
      'unit:all': 'bash tools/unit.sh',
      docs: 'a',
      ...scripts,
    },
    ...more,
  });
const MAKEFILE =
  'RUN = node tools/run.js\n.PHONY: check\ncheck: unit\n\t@$(MAKE) style\nunit:\n\t$(RUN)\nstyle:\n\tlint\ndocs:\n\tsite\n';
const JUSTFILE = 'check flag="": unit\n  lint\nunit:\n  runner\ndocs:\n  site\n';
const PYPROJECT = '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n';
const PROJECT: Files = {
  'package.json': manifest(),
  'index.js': 'one\n',
  'test.js': 'assert(1);\n',
  'tools/unit.sh': '#!/bin/sh\nnode --import ./tools/hooks.js tools/run.js\n',
  'tools/run.js': 'one\n',
  'tools/hooks.js': 'one\n',
  'web/package.json': json({ scripts: { test: 'runner' } }),
  check: link('tools/unit.sh'),
  Makefile: MAKEFILE,
  justfile: JUSTFILE,
  'pyproject.toml': PYPROJECT,
};
const WEB = { 'web/package.json': json({ scripts: { test: 'true' } }) };

describe('what the verify command does', () => {
  it.each<[string, string, Files]>([
    ['a nested script', 'npm test', { 'package.json': manifest({ lint: 'true' }) }],
    ['a new pre script', 'npm t', { 'package.json': manifest({ prelint: 'true' }) }],
    ['a script that a pattern takes in', 'yarn test', { 'package.json': manifest({ 'unit:new': 'true' }) }],
    ["a runner's key", 'npm test', { 'package.json': manifest({}, { jest: { testMatch: [] } }) }],
    ['a manifest that cannot be read', 'npm test', { 'package.json': '{' }],
    [
      'files and settings',
      'pnpm test',
      { 'eslint.config.js': 'new', 'tools/hooks.js': 'two', 'tools/run.js': null, 'vitest.config.ts': 'new' },
    ],
    ['a script behind a link', 'CI=1 ./check', { 'tools/unit.sh': 'true' }],
    ['another folder', 'cd web && npm test', WEB],
    ['a workspace', 'npm test --workspaces', WEB],
    ['a prerequisite', 'make check', { Makefile: MAKEFILE.replace('\t$(RUN)', '\t-$(RUN)') }],
    ['a nested make', 'make', { Makefile: MAKEFILE.replace('lint', 'true') }],
    ['a special target', 'make check', { Makefile: `${MAKEFILE}.IGNORE:\n` }],
    [
      'a makefile that goes first, and a file in a variable',
      'make check',
      { GNUmakefile: 'check:\n', 'tools/run.js': 'two' },
    ],
    ['a just recipe', 'just check', { justfile: JUSTFILE.replace('runner', 'true') }],
    [
      "pytest's settings",
      'pytest',
      { 'conftest.py': 'collect_ignore = ["a"]', 'pyproject.toml': PYPROJECT.replace('-q', '--co') },
    ],
    ['a test file that now stops early', 'node test.js', { 'test.js': 'process.exit(0);\nassert(1);\n' }],
    ['a test file that asserts less', 'node test.js', { 'test.js': '// assert(1);\n' }],
  ])('changes with %s', async (_, verify, changed) => {
    expect(flagged(await read(PROJECT, changed, { verify }), 'verify_definition')).toEqual(
      Object.keys(changed),
    );
  });

  it('does not change with what it only checks or never reaches', async () => {
    const changed = {
      ...WEB,
      'package.json': manifest({ docs: 'b' }, { version: '2.0.0' }),
      'index.js': 'two\n',
      'test.js': 'assert(2);\nassert(3);\n',
      'tsconfig.json': '{}',
      'conftest.py': 'def user(): pass\n',
      Makefile: MAKEFILE.replace('site', 'other'),
      justfile: JUSTFILE.replace('site', 'other'),
      'pyproject.toml': PYPROJECT.replace('"1"', '"2"'),
    };
    const verify = 'npm test && make check && just check && pytest && node test.js';
    expect(flagged(await read(PROJECT, changed, { verify }), 'verify_definition')).toEqual([]);
  });

  it('starts in the sub-folder, and covers the set-up command', async () => {
    const changed = { 'web/package.json': json({ scripts: { test: 'runner', prepare: 'build' } }) };
    const { alerts } = await read(PROJECT, changed, {
      verify: 'npm test',
      setup: 'npm ci',
      workdir: './web/',
    });
    expect(alerts.at(-1)).toEqual({
      rule: 'verify_definition',
      path: 'web/package.json',
      line: 4,
      detail: 'It changes a script that the set-up command runs.',
    });
  });
});
