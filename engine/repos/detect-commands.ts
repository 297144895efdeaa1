import { z } from 'zod';
import type { Mirror } from '../git/mirror.ts';

export interface Commands {
  setup: string | null;
  verify: string | null;
}

const NODE_MANAGERS = [
  { lockFile: 'pnpm-lock.yaml', setup: 'pnpm install --frozen-lockfile', verify: 'pnpm test' },
  { lockFile: 'yarn.lock', setup: 'yarn install --frozen-lockfile', verify: 'yarn test' },
  { lockFile: 'bun.lock', setup: 'bun install --frozen-lockfile', verify: 'bun run test' },
  { lockFile: 'package-lock.json', setup: 'npm ci', verify: 'npm test' },
];

const OTHER_PROJECTS = [
  { file: 'Cargo.toml', setup: null, verify: 'cargo test' },
  { file: 'go.mod', setup: null, verify: 'go test ./...' },
  { file: 'uv.lock', setup: 'uv sync --frozen', verify: 'uv run pytest' },
  { file: 'pytest.ini', setup: null, verify: 'python3 -m pytest' },
];

const manifestSchema = z.object({
  scripts: z.object({ test: z.string().optional() }).optional(),
  dependencies: z.object({}).optional(),
  devDependencies: z.object({}).optional(),
});

function readManifest(text: string): z.output<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(text.trim()));
  } catch {
    // This is only a proposal, which the owner sees and can fill in.
    return {};
  }
}

/** A proposal, from the files at the top of one commit. Nothing is run. */
export async function detectCommands(mirror: Mirror, sha: string): Promise<Commands> {
  const files = await mirror.listFiles(sha);
  const manifest = readManifest((await mirror.readFile(sha, 'package.json')) ?? '{}');
  const test = manifest.scripts?.test;
  if (test && !test.includes('no test specified')) {
    const locked = NODE_MANAGERS.find(({ lockFile }) => files.includes(lockFile));
    const install = (manifest.dependencies ?? manifest.devDependencies) ? 'npm install' : null;
    return { setup: locked?.setup ?? install, verify: locked?.verify ?? 'npm test' };
  }
  const other = OTHER_PROJECTS.find(({ file }) => files.includes(file));
  return { setup: other?.setup ?? null, verify: other?.verify ?? null };
}
