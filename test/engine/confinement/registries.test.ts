import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { ownerRegistries } from '../../../engine/sandbox/owner-registries.ts';
import { plant, scratchFolder } from '../../support/processes.ts';

function homeWith(files: Record<string, string>) {
  const HOME = scratchFolder();
  for (const [path, text] of Object.entries(files)) plant(join(HOME, path), text);
  return { HOME };
}

test("the owner's registries are handed on without their tokens", async () => {
  const found = await ownerRegistries(
    homeWith({
      '.npmrc': `registry=https://me:dummy-secret@npm.example.test/all/?key=dummy-secret
        @acme:registry=https://acme.example.test/
        @path:registry=https://path.example.test/dummy0secret0in0path/
        @var:registry=https://var.example.test/\${TOKEN}/
        //npm.example.test/:_authToken=dummy-secret`,
      '.config/pip/pip.conf':
        '[global]\nindex_url: https://me:${TOKEN}@pip.example.test/simple\nproxy = http://me:dummy-secret@proxy.test\n' +
        'extra-index-url =\n  https://one.example.test/\n  # https://off.example.test/\n  http://two.example.test/\ntrusted-host = two.example.test',
      '.cargo/config.toml': `source.crates-io.replace-with = "mine"
        registries.mine = { index = "sparse+https://cargo.example.test/", token = "dummy-secret" }
        env.KEY = "dummy-secret"`,
    }),
  );
  expect(JSON.stringify(found)).not.toMatch(/dummy|TOKEN/);
  expect(found.npm).toBe(
    'registry=https://npm.example.test/all/\n@acme:registry=https://acme.example.test/\n',
  );
  expect(found.pip).toBe(
    '[global]\nindex-url = https://pip.example.test/simple\n' +
      'extra-index-url = https://one.example.test/ http://two.example.test/\ntrusted-host = two.example.test\n',
  );
  expect(parse(found.cargo)).toEqual({
    source: { 'crates-io': { 'replace-with': 'mine' } },
    registries: { mine: { index: 'sparse+https://cargo.example.test/' } },
  });
});

test('variables outrank files, and what is broken or cannot be handed on is left out', async () => {
  const env = homeWith({
    '.npmrc': 'registry=https://file.example.test/\n@a:registry=not an address',
    '.cargo/config': '[[[',
    '.cargo/config.toml': 'source = { crates-io.replace-with = "vendored", vendored.directory = "vendor" }',
  });
  const found = await ownerRegistries({ ...env, NPM_CONFIG_REGISTRY: 'https://env.example.test' });
  expect(found.npm).toBe('registry=https://env.example.test/\n');
  expect(found.cargo).not.toContain('vendored');
});
