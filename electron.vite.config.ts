import { resolve } from 'node:path';
import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';

// The oldest runtime that set-up may choose is Electron 41.
const NODE = 'node24.14';
const CHROMIUM = 'chrome146';

export default defineConfig({
  main: {
    build: {
      target: NODE,
      rolldownOptions: {
        input: {
          index: resolve('main/index.ts'),
          cli: resolve('engine/cli/main.ts'),
          'log-reader': resolve('engine/logs/reader.ts'),
          'audit-reader': resolve('engine/audit/reader.ts'),
          supervisor: resolve('engine/terminal/supervisor/main.ts'),
        },
        // Names stay, so that a stack in a user's log can be read.
        output: { minify: { compress: true, mangle: false } },
      },
    },
  },
  preload: {
    build: {
      target: NODE,
      // A sandboxed preload is one CommonJS file.
      rolldownOptions: {
        input: { index: resolve('preload/index.ts') },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [vue()],
    // So that the diff's worker can load each grammar when it first needs it.
    worker: { format: 'es' },
    build: {
      target: CHROMIUM,
      minify: true,
      // The content security policy allows no `data:` font.
      assetsInlineLimit: 0,
      rolldownOptions: {
        input: { index: resolve('renderer/index.html'), sound: resolve('renderer/sound.html') },
      },
    },
  },
});
