import type { Reply } from '../contract/errors.ts';
import type { LogPage, LogRound } from '../contract/logs.ts';

export interface LogSource {
  /** Oldest first. They need not exist. */
  parts: string[];
  secrets: string[];
}

export type StoredRound = Pick<LogRound, 'firstPage' | 'pages'> & { marker: string };

export interface ReaderCalls {
  read(source: LogSource, page?: number): Promise<Omit<LogPage, 'rounds'> & { rounds: StoredRound[] }>;
  find(source: LogSource, query: string, from: number, backwards: boolean): Promise<number | null>;
  /** `titles` heads each round, by its marker. */
  export(source: LogSource, path: string, titles: Record<string, string>): Promise<Reply<void>>;
}
