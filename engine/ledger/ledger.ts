import type { Logger } from 'pino';
import type { SettingsFile } from '../config/settings-file.ts';
import type { Store } from '../store/store.ts';
import type { FactReader } from './fact-reader.ts';

/** What every part of the engine works from. Subjects meet here, through rows, and nowhere else. */
export interface Ledger {
  store: Store;
  db: Store['db'];
  facts: FactReader;
  settings: SettingsFile;
  now(): number;
  log: Logger;
  /** Hides the secrets in a text that is to be kept. */
  mask(text: string): string;
}
