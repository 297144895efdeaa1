#!/usr/bin/env node
// With no arguments, opens the app. Anything else runs on Electron's own Node, whatever the system's is.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { handOver } from './hand-over.js';
import { desktopFlags, findRuntime, ROOT } from './runtime.js';

const args = process.argv.slice(2);
const runtime = findRuntime();
const cli = join(ROOT, 'out/main/cli.js');

if (!runtime || !existsSync(cli)) {
  console.error(`Skep is not built yet. Run \`npm run build\` in ${ROOT}`);
  process.exit(1);
}

if (args.length === 0) {
  handOver(runtime.executable, [ROOT, ...desktopFlags(runtime.executable)], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
} else {
  handOver(runtime.executable, [cli, ...args], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    // The engine stops when this channel closes, so a launcher that is killed leaves none behind.
    stdio: args[0] === 'serve' ? ['inherit', 'inherit', 'inherit', 'ipc'] : 'inherit',
  });
}
