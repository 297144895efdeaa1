// The way into every npm script: installs the packages if need be, then runs tasks.ts on the Node that
// came with them. Plain JavaScript with no dependencies, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { handOver } from '../bin/hand-over.js';
import { ROOT } from '../bin/runtime.js';

const OUR_NODE = join(ROOT, 'node_modules/node/bin', process.platform === 'win32' ? 'node.exe' : 'node');

/**
 * @typedef {{ version?: string, optional?: boolean, packages?: Record<string, Manifest> }} Manifest
 * @param {string} path
 * @returns {Manifest | null}
 */
function readManifest(path) {
  const file = join(ROOT, path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null;
}

/**
 * Looks at the packages themselves, not at dates, so an install by hand counts too.
 * @returns {boolean}
 */
function installedMatchesLock() {
  const locked = Object.entries(readManifest('package-lock.json')?.packages ?? {});
  return locked.every(([folder, { version, optional }]) => {
    if (folder === '') return true;
    const installed = readManifest(join(folder, 'package.json'));
    return installed ? installed.version?.replace(/^v/, '') === version : optional;
  });
}

/** @returns {void} */
function installPackages() {
  console.log('Installing the npm packages…');
  // Windows cannot delete a running program, and `npm ci` would start by deleting this very Node.
  const inUse = process.platform === 'win32' && process.execPath === OUR_NODE;
  const command = `npm ${inUse ? 'install --no-save' : 'ci'} --include=dev`;
  const { status } = spawnSync(command, { cwd: ROOT, shell: true, stdio: 'inherit' });
  if (status === 0 && existsSync(OUR_NODE)) return;
  console.error(
    `\`${command}\` did not finish. It needs the npm registry and its install scripts turned on, ` +
      'and on Linux also python3, make and a C++ compiler.',
  );
  process.exit(1);
}

if (!existsSync(OUR_NODE) || !installedMatchesLock()) installPackages();
handOver(OUR_NODE, [join(ROOT, 'build/tasks.ts'), ...process.argv.slice(2)], { cwd: ROOT });
