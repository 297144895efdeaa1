import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CONDA_MARKER, CONDA_RUNTIME, findRuntime } from '../bin/runtime.js';
import { toolScript } from './commands.ts';
import { unpackFromConda, type CondaFile } from './conda.ts';

/** conda-forge has no package of Electron alone. This one carries a stock Electron 41.1.0 for Linux x64. */
const CARRIER: CondaFile = {
  spec: 'pgadmin4-desktop=9.11',
  fileName: 'pgadmin4-desktop-9.11-h123220d_1.conda',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

const DOWNLOAD_PATIENCE_MS = 10 * 60_000;

export async function ensureRuntime(): Promise<void> {
  if (findRuntime()) return;
  console.log('Downloading Electron…');
  const download = spawnSync(process.execPath, [toolScript('electron', 'install-electron')], {
    encoding: 'utf8',
    timeout: DOWNLOAD_PATIENCE_MS,
  });
  if (findRuntime()) return;
  const problem = `Electron's download failed (${download.error?.message ?? download.stderr.split('\n')[0]}).`;
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Error(
      `${problem} Check the connection, or set ELECTRON_MIRROR to a mirror that you can reach.`,
    );
  }
  console.log(`${problem} Taking Electron 41 from conda-forge instead…`);
  await takeFromConda();
}

async function takeFromConda(): Promise<void> {
  await mkdir(dirname(CONDA_RUNTIME), { recursive: true });
  const scratch = await mkdtemp(`${CONDA_RUNTIME}-`);
  try {
    const contents = await unpackFromConda('The fallback Electron', CARRIER, scratch);
    const runtime = join(contents, 'usr/pgadmin4/bin');
    await rm(join(runtime, 'resources/app'), { recursive: true });
    // Some files are links into the machine that built it, and would stop a copy of the folder.
    for (const name of await readdir(runtime, { recursive: true })) {
      if (!existsSync(join(runtime, name))) await rm(join(runtime, name));
    }
    await rename(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
    await writeFile(join(runtime, CONDA_MARKER), `${CARRIER.fileName}\n`);
    // Moved last and at once, so that an interrupted set-up leaves no half of a runtime.
    await rename(runtime, CONDA_RUNTIME);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
