import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/engine/**/*.test.ts'],
    testTimeout: 90_000,
    hookTimeout: 180_000,
    // One more than a small machine's cores, since the tests often wait.
    maxWorkers: 3,
    // Each test starts an engine and its supervisor from source.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/compiled') },
  },
});
