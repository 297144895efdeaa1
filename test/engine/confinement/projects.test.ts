import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { baseEnvironment, pickVariables, TOOLCHAIN_HOMES } from '../../../engine/sandbox/environment.ts';
import { condaBinFolder } from '../../support/conda-program.ts';
import { isWindows, plant } from '../../support/processes.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';
import { outsideWorld } from './outside-world.ts';
import { packageRegistry, PAGES } from './package-registry.ts';

/** Where rustup, pyenv and the like are on this computer, if it has them. */
const VERSION_MANAGERS = pickVariables(baseEnvironment(process.env), Object.keys(TOOLCHAIN_HOMES));

/** The test's registry is a sparse one, which needs Cargo 1.68. Debian 12 has an older one. */
async function pathWithCargo() {
  const minor = /^cargo 1\.(\d+)/.exec(String(spawnSync('cargo', ['--version']).stdout))?.[1];
  const own = Number(minor) >= 68 ? [] : [await condaBinFolder('rust', '1.96.0')];
  return [...own, process.env.PATH].join(delimiter);
}

const PROJECTS = {
  npm: {
    needs: ['npm', '--version'],
    ownerSettings: (host: string) => [
      '.npmrc',
      `registry=http://${host}/\n//${host}/:_authToken=dummy-secret`,
    ],
    setup: 'npm install --no-audit',
    verify: 'npm test',
    files: {
      'package.json': JSON.stringify({
        scripts: { test: 'node test.js' },
        dependencies: { wanted: '1.0.0' },
      }),
      'test.js': `const server = require('http').createServer((_, reply) => reply.end(require('fs').readFileSync('answer.txt')));
        server.listen(0, '127.0.0.1', async () => {
          const reply = await fetch('http://127.0.0.1:' + server.address().port);
          process.exit(Number(await reply.text()) === require('wanted') ? 0 : 1);
        });`,
    },
  },
  pip: {
    needs: ['python3', '-m', 'pip', '--version'],
    ownerSettings: (host: string) => [
      '.config/pip/pip.conf',
      `[global]\nindex-url = http://me:dummy-secret@${host}/simple\ntrusted-host = ${host}`,
    ],
    setup: 'python3 -m pip install --no-compile --target packages wanted',
    verify: 'PYTHONPATH=packages python3 -B -m unittest',
    files: {
      'test_answer.py': `import pathlib, unittest, wanted
class Answer(unittest.TestCase):
    def test_it(self): self.assertEqual(int(pathlib.Path('answer.txt').read_text()), wanted.ANSWER)`,
    },
  },
  cargo: {
    needs: ['cargo', '--version'],
    ownerSettings: (host: string) => [
      '.cargo/config.toml',
      `source.crates-io.replace-with = "mine"\nregistries.mine = { index = "sparse+http://${host}/", token = "dummy-secret" }`,
    ],
    setup: 'cargo fetch',
    verify: 'cargo test --lib',
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml':
        '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nwanted = "1"\n',
      'src/lib.rs':
        '#[test] fn answer() { assert_eq!(include_str!("../answer.txt").trim(), wanted::ANSWER); }',
    },
  },
};

describe.skipIf(isWindows).each(['npm', 'pip', 'cargo'] as const)('a project that uses %s', (manager) => {
  const { needs, ownerSettings, setup, verify, files } = PROJECTS[manager];

  test("installs from the owner's registry, builds and tests confined, and is warm the second time", async ({
    skip,
  }) => {
    const PATH = manager === 'cargo' ? await pathWithCargo() : process.env.PATH!;
    const isMissing = spawnSync(needs[0]!, needs.slice(1), { env: { ...process.env, PATH } }).status !== 0;
    skip(isMissing && process.env.CI !== 'true', `${manager} is not installed`);
    const { host, seen } = await packageRegistry(PAGES[manager]);
    // Only the first run tests for itself, which keeps this quick.
    const script = `${COMMIT_FIX}; if [ "$SKEP_ITEM" = '${ISSUE}' ]; then ${verify}; fi`;
    const { skep } = await localProject(script, {
      files,
      env: { PATH, ...VERSION_MANAGERS, ...(await outsideWorld()).env },
      repo: { setup, verify, hosts: process.platform === 'darwin' ? ['localhost'] : [] },
    });
    const [path, text] = ownerSettings(host);
    plant(join(skep.ownerHome, path!), text!);
    await skep.call('items.create', { repo: 'me/app', title: 'It is wrong again', body: '' });

    const first = await skep.fix(ISSUE);
    await skep.runReaches(first, 'done').catch((error: Error) => {
      throw new Error(
        `${error.message}\n${readFileSync(join(skep.home, 'logs/terminals', `${first}.log`), 'utf8')}`,
      );
    });
    // Once for the agents' cache, and once for that of verification.
    expect(seen).toEqual({ downloads: 2, logins: 0 });
    const second = (await skep.call('items.list', {})).find(({ title }) => title === 'It is wrong again')!;
    await skep.runReaches(await skep.fix(second.ref), 'done');
    expect(seen).toEqual({ downloads: 2, logins: 0 });
  });
});
