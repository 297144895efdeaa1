import { posix } from 'node:path';
import { z } from 'zod';
import type { FolderProposal } from '../contract/repos.ts';
import type { Tree } from './tree.ts';

type Commands = Omit<FolderProposal, 'workdir'>;

/** One folder of the tree. */
interface Folder {
  has(name: string): boolean;
  text(name: string): string;
  /** The folder itself and then each above it: a workspace keeps its lock file at the top. */
  upwards(): Folder[];
}

const MOST_FOLDERS = 100;
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.py|requirements\.txt|Cargo\.toml|go\.mod|Gemfile|pom\.xml|gradlew|mix\.exs|composer\.json)$/;
const NOT_A_PROJECT =
  /(^|\/)(\.[^/]+|node_modules|vendor|third_party|(__)?fixtures(__)?|testdata|tests?|templates?)\//;
const READ = ['package.json', 'pyproject.toml', 'Makefile'];

const manifestSchema = z.object({
  packageManager: z.string().optional(),
  scripts: z.object({ test: z.string().optional() }).optional(),
  dependencies: z.object({}).optional(),
  devDependencies: z.object({}).optional(),
});

function manifestOf(folder: Folder): z.output<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(folder.text('package.json').trim()));
  } catch {
    // This is only a proposal, which the owner sees and can fill in.
    return {};
  }
}

function nodeManager(folder: Folder): Commands | null {
  const declared = manifestOf(folder).packageManager ?? '';
  const uses = (name: string, ...locks: string[]): boolean =>
    declared ? declared.startsWith(`${name}@`) : locks.some((lock) => folder.has(lock));
  if (uses('pnpm', 'pnpm-lock.yaml'))
    return { manager: 'pnpm', setup: 'pnpm install --frozen-lockfile', verify: 'pnpm test' };
  if (uses('bun', 'bun.lock', 'bun.lockb'))
    return { manager: 'bun', setup: 'bun install --frozen-lockfile', verify: 'bun run test' };
  if (uses('yarn', 'yarn.lock')) {
    const berry = declared ? !declared.startsWith('yarn@1.') : folder.has('.yarnrc.yml');
    return {
      manager: 'yarn',
      setup: `yarn install ${berry ? '--immutable' : '--frozen-lockfile'}`,
      verify: 'yarn test',
    };
  }
  const locked = folder.has('package-lock.json') || folder.has('npm-shrinkwrap.json');
  return locked ? { manager: 'npm', setup: 'npm ci', verify: 'npm test' } : null;
}

function node(folder: Folder): Commands | null {
  if (!folder.has('package.json')) return null;
  const { scripts, dependencies, devDependencies } = manifestOf(folder);
  const commands = folder.upwards().map(nodeManager).find(Boolean) ?? {
    manager: 'npm',
    setup: (dependencies ?? devDependencies) ? 'npm install' : null,
    verify: 'npm test',
  };
  return scripts?.test && !scripts.test.includes('no test specified')
    ? commands
    : { ...commands, verify: null };
}

function python(folder: Folder): Commands | null {
  const project = folder.text('pyproject.toml');
  if (folder.has('uv.lock') || (project && folder.upwards().some((one) => one.has('uv.lock'))))
    return { manager: 'uv', setup: 'uv sync --frozen', verify: 'uv run pytest' };
  if (folder.has('poetry.lock') || project.includes('[tool.poetry'))
    return { manager: 'poetry', setup: 'poetry install', verify: 'poetry run pytest' };
  const requirements = ['requirements.txt', 'requirements-dev.txt'].filter((name) => folder.has(name));
  const installable = /^\[(project|build-system)\]/m.test(project) || folder.has('setup.py');
  const wanted = [...requirements.map((name) => `-r ${name}`), ...(installable ? ['-e .'] : [])];
  if (wanted.length === 0)
    return folder.has('pytest.ini') ? { manager: 'pip', setup: null, verify: 'python3 -m pytest' } : null;
  // The system's Python cannot be written to from the sandbox.
  const setup = `python3 -m venv .venv && .venv/bin/pip install ${wanted.join(' ')} pytest`;
  return { manager: 'pip', setup, verify: '.venv/bin/python -m pytest' };
}

function make(folder: Folder): Commands | null {
  const target = ['test', 'check'].find((name) =>
    new RegExp(`^${name} *:(?!=)`, 'm').test(folder.text('Makefile')),
  );
  return target ? { manager: 'make', setup: null, verify: `make ${target}` } : null;
}

function by(
  file: string,
  manager: string,
  setup: string | null,
  verify: string,
): (folder: Folder) => Commands | null {
  return (folder) => (folder.has(file) ? { manager, setup, verify } : null);
}

const DETECTORS = [
  node,
  by('Cargo.toml', 'cargo', null, 'cargo test'),
  by('go.mod', 'go', null, 'go test ./...'),
  python,
  by('gradlew', 'gradle', null, './gradlew test'),
  by('pom.xml', 'maven', null, 'mvn --batch-mode test'),
  by('mix.exs', 'mix', 'mix deps.get', 'mix test'),
  by(
    'Gemfile',
    'bundler',
    'bundle config set --local path vendor/bundle && bundle install',
    'bundle exec rake',
  ),
  by('composer.json', 'composer', 'composer install', 'vendor/bin/phpunit'),
  make,
];

/** The top of the repository, then each sub-folder that holds a project. `also` is looked at whatever it holds. */
export async function detectFolders(tree: Tree, also: string | null = null): Promise<FolderProposal[]> {
  const projects = tree.paths
    .filter((path) => MANIFEST.test(path) && !NOT_A_PROJECT.test(path))
    .map(posix.dirname);
  const paths = [...new Set(['.', also ?? '.', ...projects.sort()])].slice(0, MOST_FOLDERS);
  const texts = await tree.read(paths.flatMap((path) => READ.map((name) => posix.join(path, name))));
  const folderAt = (path: string): Folder => ({
    has: (name) => tree.has(posix.join(path, name)),
    text: (name) => texts.get(posix.join(path, name)) ?? '',
    upwards: () => [folderAt(path), ...(path === '.' ? [] : folderAt(posix.dirname(path)).upwards())],
  });
  return paths.map((path) => {
    const found = DETECTORS.flatMap((detect) => detect(folderAt(path)) ?? []);
    const best = found.find(({ verify }) => verify) ??
      found[0] ?? { manager: null, setup: null, verify: null };
    // A Makefile drives the project's own tools, which still need installing.
    const commands = best.manager === 'make' ? { ...found[0]!, verify: best.verify } : best;
    return { workdir: path === '.' ? null : path, ...commands };
  });
}
