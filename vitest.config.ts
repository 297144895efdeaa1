import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { SlowestFirst } from './test/support/slowest-first.ts';

export default defineConfig({
  test: {
    include: ['test/engine/**/*.test.ts'],
    tags: [{ name: 'long', description: 'Left to `npm test -- --all`' }],
    // Only a test that hangs should meet these, however slow and busy the machine is.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    // One more than a small machine's cores, since the tests often wait.
    maxWorkers: 3,
    sequence: { sequencer: SlowestFirst },
    // Node runs the source as it is, which spares a transform and lets it keep what it has compiled.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    // Each test starts an engine and its supervisor from source.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/compiled') },
  },
});
