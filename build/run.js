// The way into every npm script: installs the packages if need be, then runs tasks.ts.
// Plain JavaScript with no dependencies, so that it can tell an older Node what is needed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../bin/runtime.js';

const LEAST_NODE = 26;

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
  const command = 'npm ci --include=dev';
  const { status } = spawnSync(command, { cwd: ROOT, shell: true, stdio: 'inherit' });
  if (status === 0) return;
  console.error(
    `\`${command}\` did not finish. It needs the npm registry and its install scripts turned on, ` +
      'and on Linux also python3, make and a C++ compiler.',
  );
  process.exit(1);
}

if (parseInt(process.versions.node) < LEAST_NODE) {
  console.error(
    `Skep needs Node ${LEAST_NODE} or newer, and this is ${process.version}. See https://nodejs.org`,
  );
  process.exit(1);
}
if (!installedMatchesLock()) installPackages();
await import('./tasks.ts');
