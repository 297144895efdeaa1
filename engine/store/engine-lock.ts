import { join } from 'node:path';
import Database from 'better-sqlite3';
import { SkepError } from '../contract/errors.ts';

/** Long enough for an engine that is already on its way out. */
const PATIENCE_MS = 3000;

/** Holds SKEP_HOME for one engine. It is SQLite's file lock, which the system releases however the process ends. */
export function lockHome(root: string): () => void {
  const lock = new Database(join(root, 'engine.lock'), { timeout: PATIENCE_MS });
  try {
    lock.exec('begin exclusive');
  } catch (error) {
    lock.close();
    if (!(error instanceof Database.SqliteError) || error.code !== 'SQLITE_BUSY') throw error;
    throw new SkepError(
      'unavailable',
      `Skep is already running for ${root}. Quit it first, or set SKEP_HOME.`,
    );
  }
  return () => void lock.close();
}
