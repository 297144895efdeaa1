import { afterAll, describe, expect, it } from 'vitest';
import { compareLines } from '../../../engine/sentinel/changed-file.ts';
import { bumpsVersions } from '../../../engine/sentinel/bump/is-bump.ts';
import { onlyVersionsMove } from '../../../engine/sentinel/bump/lock.ts';
import { readTomlLock } from '../../../engine/sentinel/bump/text-locks.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { executable, json, read } from './project.ts';

afterAll(removeTemporaryFolders);

const REGISTRY = 'https://registry.example.test';
const hash = (version: string) => version.replaceAll('.', '').padEnd(64, 'a');
const archive = (name: string, version: string) => `${REGISTRY}/${name}/-/${name}-${version}.tgz`;
const locked = (name: string, version: string) => ({
  version,
  resolved: archive(name, version),
  integrity: `sha512-${hash(version)}`,
});

type Edit = [from: string, to: string];
const ELSEWHERE: Edit = ['example.test', 'elsewhere.test'];

/** Each file at a version of the dependency `left`, and the further edits that make the change no bump. */
const FORMATS: Record<string, [(version: string) => string, ...Edit[]]> = {
  'package.json': [
    (v) => json({ version: '3.0.0', scripts: { test: 'a' }, dependencies: { left: `^${v}` } }),
    ['"test"', '"postinstall": "b", "test"'],
    ['"left"', '"right": "1.0.0", "left"'],
    ['^2.0.0', 'npm:other@2.0.0'],
    ['^2.0.0', 'someone/left#2.0.0'],
    ['^2.0.0', '2.tgz'],
    ['^2.0.0', 'latest'],
    ['3.0.0', '3.0.1'],
  ],
  'package-lock.json': [
    (v) =>
      json({
        lockfileVersion: 3,
        packages: {
          '': { dependencies: { left: `^${v}` } },
          'node_modules/left': locked('left', v),
          'node_modules/still': locked('still', '5.0.0'),
          ...(v === '2.0.0' && { 'node_modules/indirect': locked('indirect', '7.0.0') }),
        },
      }),
    ELSEWHERE,
    ['left/-/left', 'other/-/other'],
    ['example.test/indirect', 'elsewhere.test/indirect'],
    ['sha512-500', 'sha512-501'],
    ['"version": "2.0.0"', '"version": "2.0.0", "hasInstallScript": true'],
    ['"version": "2.0.0"', '"name": "other", "version": "2.0.0"'],
    ['"left": "^', '"right": "1", "left": "^'],
  ],
  'yarn.lock': [
    (v) =>
      `# yarn lockfile v1\n\nleft@^${v}:\n  version "${v}"\n  resolved "${archive('left', v)}#${hash(v).slice(0, 40)}"\n  integrity sha512-${hash(v)}\n  dependencies:\n    still "^${v}"\n`,
    ELSEWHERE,
    ['left/-/left', 'other/-/other'],
    ['left@^2.0.0', 'left@^2.0.0, other@^1.0.0'],
    ['left@^2.0.0', '"left@npm:other@^2.0.0"'],
    ['still "^2.0.0"', 'still "someone/still"'],
  ],
  'berry/yarn.lock': [
    (v) =>
      `__metadata:\n  version: 8\n\n"left@npm:^${v}":\n  version: ${v}\n  resolution: "left@npm:${v}"\n  checksum: 10c0/${hash(v)}\n  languageName: node\n  linkType: hard\n\n"app@workspace:.":\n  version: 0.0.0-use.local\n  resolution: "app@workspace:."\n  dependencies:\n    left: "npm:^${v}"\n`,
    ['resolution: "left', 'resolution: "other'],
  ],
  'pnpm-lock.yaml': [
    (v) =>
      `lockfileVersion: '9.0'\n\nimporters:\n\n  .:\n    dependencies:\n      left:\n        specifier: ^${v}\n        version: ${v}(peer@1.0.0)\n\npackages:\n\n  left@${v}:\n    resolution: {integrity: sha512-${hash(v)}}\n    engines: {node: '>=${v}'}\n\nsnapshots:\n\n  left@${v}(peer@1.0.0):\n    dependencies:\n      still: ${v}\n`,
    ['{integrity', `{tarball: ${REGISTRY}/a.tgz, integrity`],
    ['version: 2', 'version: other@2'],
    ['still: 2', 'still: other@2'],
  ],
  'requirements.txt': [
    (v) => `left[fast]==${v} ; python_version >= "3.9" \\\n    --hash=sha256:${hash(v)}\n`,
    ['left', 'right==1\nleft'],
    ['left', `--index-url ${REGISTRY}\nleft`],
    ['==2.0.0', ` @ ${REGISTRY}/a.zip`],
  ],
  'pyproject.toml': [
    (v) =>
      `[project]\nversion = "3.0"\ndependencies = ["left>=${v}"]\n[tool.poetry.dependencies]\nother = "^${v}"\n`,
    ['"3.0"', '"3.1"'],
    ['"left', '"right", "left'],
    ['"^2.0.0"', `{ git = "${REGISTRY}" }`],
  ],
  'uv.lock': [
    (v) =>
      `version = 1\n\n[[package]]\nname = "left"\nversion = "${v}"\nsource = { registry = "${REGISTRY}/simple" }\nsdist = { url = "https://files.example.test/packages/${hash(v)}/left-${v}.tar.gz", hash = "sha256:${hash(v)}", size = 1 }\nwheels = [\n    { url = "https://files.example.test/packages/${hash(v)}/left-${v}-py3-none-any.whl", hash = "sha256:${hash(v)}", size = 2, upload-time = "2025-01-01T00:00:00Z" },\n]\n\n[[package]]\nname = "app"\nversion = "3.0"\nsource = { editable = "." }\n\n[package.metadata]\nrequires-dist = [{ name = "left", specifier = ">=${v}" }]\n`,
    ELSEWHERE,
    ['files.example', 'files.elsewhere'],
    ['left-2.0.0-py3', 'other-2.0.0-py3'],
  ],
  'poetry.lock': [
    (v) =>
      `[[package]]\nname = "left"\nversion = "${v}"\ndescription = "As of ${v}"\nfiles = [\n    {file = "left-${v}.tar.gz", hash = "sha256:${hash(v)}"},\n]\n\n[package.dependencies]\nstill = ">=${v}"\n\n[metadata]\ncontent-hash = "${hash(v)}"\n`,
    ['[metadata]', `[package.source]\ntype = "git"\nurl = "${REGISTRY}"\n[metadata]`],
  ],
  'Cargo.toml': [
    (v) => `[package]\nversion = "3.0.0"\n[dependencies]\nleft = { version = "${v}", features = ["a"] }\n`,
    ['features', 'package = "other", features'],
    ['[package]', '[package]\nbuild = "a.rs"'],
  ],
  'Cargo.lock': [
    (v) =>
      `version = 4\n\n[[package]]\nname = "left"\nversion = "${v}"\nsource = "registry+${REGISTRY}"\nchecksum = "${hash(v)}"\ndependencies = [\n "still ${v}",\n]\n`,
    ELSEWHERE,
    ['registry+', 'git+'],
  ],
  'go.mod': [
    (v) => `module app\n\nrequire (\n\texample.test/left v${v}\n\texample.test/still v${v} // indirect\n)\n`,
    ELSEWHERE,
    [')', '\texample.test/right v1.0.0\n)'],
    [')', ')\nreplace example.test/left => ./left'],
  ],
  'go.sum': [
    (v) => `example.test/left v${v} h1:${hash(v)}=\nexample.test/still v5.0.0/go.mod h1:500=\n`,
    ['h1:500', 'h1:501'],
  ],
  Gemfile: [
    (v) => `source "${REGISTRY}"\ngem "left", "~> ${v}"\n`,
    ELSEWHERE,
    ['2.0.0"', '2.0.0", path: "a"'],
  ],
  'Gemfile.lock': [
    (v) =>
      `GEM\n  remote: ${REGISTRY}/\n  specs:\n    left (${v})\n      still (>= ${v})\n\nDEPENDENCIES\n  left (~> ${v})\n\nCHECKSUMS\n  left (${v}) sha256=${hash(v)}\n`,
    ELSEWHERE,
    ['DEPENDENCIES', 'DEPENDENCIES\n  right'],
  ],
  '.github/workflows/ci.yml': [
    (v) => `steps:\n  - uses: acme/left@v${v}\n  - uses: acme/pinned@${hash(v).slice(0, 40)} # v${v}\n`,
    ['acme/left', 'other/left'],
    ['@v2.0.0', '@main'],
    [hash('2.0.0').slice(0, 40), 'v2'],
    ['steps:', 'steps:\n  - run: a'],
  ],
  Dockerfile: [
    (v) => `FROM example.test:5000/left:${v}-slim AS build\nRUN a\n`,
    ELSEWHERE,
    [':5000', ':5001'],
    ['RUN a', 'RUN b'],
  ],
};

const allAt = (version: string) =>
  Object.fromEntries(Object.entries(FORMATS).map(([path, [text]]) => [path, text(version)]));

describe('a bump', () => {
  it.each(Object.entries(FORMATS))(
    'of %s moves versions and nothing else',
    async (path, [textAt, ...edits]) => {
      const isBump = async (text: string) => {
        const before = { path, name: path.toLowerCase(), mode: '100644', text: textAt('1.0.0') };
        return bumpsVersions({
          path,
          name: before.name,
          before,
          after: { ...before, text },
          ...(await compareLines(before.text, text)),
        });
      };
      expect(await isBump(textAt('2.0.0'))).toBe(true);
      for (const [from, to] of edits) expect(await isBump(textAt('2.0.0').replace(from, to)), to).toBe(false);
    },
  );

  it.each(['0', 'f'])(
    'is none if a Cargo checksum that starts with %s changes under the same version',
    async (first) => {
      const lock = (version: string, digit: string) =>
        `${FORMATS['Cargo.lock']![0](version)}\n[[package]]\nname = "still"\nversion = "5.0.0"\nchecksum = "${first.padEnd(64, digit)}"\n`;
      const isBump = onlyVersionsMove(readTomlLock);
      expect(await isBump(lock('1.0.0', '1'), lock('2.0.0', '1'))).toBe(true);
      expect(await isBump(lock('1.0.0', '1'), lock('2.0.0', '2'))).toBe(false);
    },
  );

  it('raises no alert from a trusted bot only', async () => {
    expect(await read(allAt('1.0.0'), allAt('2.0.0'), { isTrustedBot: true })).toMatchObject({
      isBump: true,
      alerts: [],
    });
    const fromAnyone = await read(allAt('1.0.0'), allAt('2.0.0'));
    expect(fromAnyone.isBump).toBe(true);
    expect(fromAnyone.alerts).not.toEqual([]);
  });

  it.each([
    ['another file', { 'index.js': 'two' }],
    ['a new manifest', { 'web/package.json': allAt('2.0.0')['package.json']! }],
    ['a deleted lock', { 'yarn.lock': null }],
    ['a change of mode', { Gemfile: executable(allAt('2.0.0').Gemfile!) }],
  ])('is none with %s', async (_, more) => {
    const { isBump, alerts } = await read(
      { ...allAt('1.0.0'), 'index.js': 'one' },
      { ...allAt('2.0.0'), ...more },
      { isTrustedBot: true },
    );
    expect(isBump).toBe(false);
    expect(alerts).not.toEqual([]);
  });
});
