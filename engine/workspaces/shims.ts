import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import writeFileAtomic from 'write-file-atomic';
import type { Home } from '../config/home.ts';
import type { Installation } from '../config/installation.ts';

export interface Shims {
  /** Holds `skep` and `skep-hook`, for every run. */
  skep: string;
  /** Holds `node`, for the sample, which must work on a computer that has none. */
  node: string;
}

async function writeShim(folder: string, name: string, argv: string[]): Promise<string> {
  await mkdir(folder, { recursive: true });
  const options = { mode: 0o755, fsync: false };
  await writeFileAtomic(
    join(folder, name),
    `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quote(argv)} "$@"\n`,
    options,
  );
  if (process.platform === 'win32') {
    const command = argv.map((word) => `"${word}"`).join(' ');
    await writeFileAtomic(
      join(folder, `${name}.cmd`),
      `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@${command} %*\r\n`,
      options,
    );
  }
  return folder;
}

/** Written at each start, because an update or an AppImage moves the program. */
export async function writeShims(
  home: Home,
  { runtime, cliScript, resources }: Installation,
): Promise<Shims> {
  await writeShim(home.bin, 'skep-hook', [runtime, join(resources, 'hook.mjs')]);
  return {
    skep: await writeShim(home.bin, 'skep', [runtime, cliScript]),
    node: await writeShim(join(home.bin, 'sample'), 'node', [runtime]),
  };
}
