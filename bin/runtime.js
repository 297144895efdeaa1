// Shared by the launcher, the set-up and the tests.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const ROOT = dirname(import.meta.dirname);

/** Where set-up puts the conda-forge runtime: inside the checkout, so that finding it takes no variable. */
export const CONDA_RUNTIME = join(ROOT, 'node_modules/.cache/skep/electron');

/** A file beside that runtime's executable. It is copied into a package along with the runtime. */
export const CONDA_MARKER = 'from-conda-forge';

/**
 * Electron's own download comes first. Importing the `electron` package would start that download.
 * @returns {{ folder: string, executable: string } | null}
 */
export function findRuntime() {
  if (process.versions.electron) return { folder: dirname(process.execPath), executable: process.execPath };
  const pathFile = join(ROOT, 'node_modules/electron/path.txt');
  const candidates = [{ folder: CONDA_RUNTIME, executable: join(CONDA_RUNTIME, 'electron') }];
  if (existsSync(pathFile)) {
    const folder = join(ROOT, 'node_modules/electron/dist');
    candidates.unshift({ folder, executable: join(folder, readFileSync(pathFile, 'utf8')) });
  }
  return candidates.find(({ executable }) => existsSync(executable)) ?? null;
}

/**
 * Chromium refuses to start its sandbox as root, and the conda-forge runtime has no GL.
 * @param {string} executable
 * @returns {string[]}
 */
export function desktopFlags(executable) {
  return [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(existsSync(join(dirname(executable), CONDA_MARKER)) ? ['--disable-gpu'] : []),
  ];
}
