import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A git that outlived the last engine may still be finishing. It holds a ref's lock for milliseconds. */
const STALE_AFTER_MS = 3000;

/** Clears the lock files of a repository in which this process is running no other write. */
export async function clearStaleLocks(gitDir: string): Promise<void> {
  const refs = await readdir(join(gitDir, 'refs'), { recursive: true }).catch(() => []);
  const names = [...(await readdir(gitDir)), ...refs.map((name) => join('refs', name))];
  for (const name of names.filter((name) => name.endsWith('.lock'))) {
    const file = join(gitDir, name);
    const stats = await stat(file).catch(() => null);
    if (!stats) continue;
    await sleep(Math.min(STALE_AFTER_MS, Math.max(0, stats.mtimeMs + STALE_AFTER_MS - Date.now())));
    await rm(file, { force: true });
  }
}
