import Database from 'better-sqlite3';
import { getTableName, type Table } from 'drizzle-orm';
import { drizzle, type BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { reportChanges } from './change-triggers.ts';
import { keepStatements } from './kept-statements.ts';

/** A table, or a narrower kind of change that its writers name with `Store.note`. */
export type Watched = Table | string;

function nameOf(watched: Watched): string {
  return typeof watched === 'string' ? watched : getTableName(watched);
}

interface Watcher {
  tables: string[];
  listener: () => void;
}

/** The database, and the knowledge of what each transaction changed. */
export class Store {
  readonly db: BetterSQLite3Database;
  readonly #sqlite: Database.Database;
  readonly #watchers = new Set<Watcher>();
  readonly #changedTables = new Set<string>();
  readonly #changedItems = new Set<number>();
  readonly #versions = new Map<string, number>();
  #rollbacks = 0;
  #deriveItems: (ids: number[]) => void = () => {};
  #onFault = (error: unknown): void => {
    throw error;
  };
  #announcing = false;
  #writing = false;

  constructor(sqlite: Database.Database, migrationsFolder: string) {
    this.#sqlite = sqlite;
    this.db = drizzle({ client: keepStatements(sqlite), casing: 'snake_case' });
    migrate(this.db, { migrationsFolder });
    reportChanges(sqlite, (table, itemId) => {
      if (!this.#writing) throw new Error(`${table} was changed outside Store.write`);
      this.note(table);
      if (itemId !== null) this.#changedItems.add(itemId);
    });
  }

  /** One transaction, in which every item that the work touched is derived again. Calls may nest. */
  write<Result>(work: () => Result): Result {
    if (this.#writing) return work();
    this.#writing = true;
    try {
      const result = this.#sqlite.transaction(() => {
        const value = work();
        this.#deriveItems([...this.#changedItems]);
        return value;
      })();
      if (!this.#announcing) setImmediate(() => this.#announce());
      this.#announcing = true;
      return result;
    } catch (error) {
      this.#rollbacks += 1;
      throw error;
    } finally {
      this.#writing = false;
      this.#changedItems.clear();
    }
  }

  /** For an item whose facts changed although no row that names it did. Call it inside `write`. */
  touchItem(id: number): void {
    this.#changedItems.add(id);
  }

  /** Call it inside `write`. */
  note(change: string): void {
    this.#changedTables.add(change);
    this.#versions.set(change, (this.#versions.get(change) ?? 0) + 1);
  }

  /** Goes up each time that it is noted. */
  versionOf(change: string): number {
    return this.#versions.get(change) ?? 0;
  }

  deriveWith(deriveItems: (ids: number[]) => void): void {
    this.#deriveItems = deriveItems;
  }

  /** A watcher that throws then keeps no other from hearing of the commit. */
  reportFaultsTo(onFault: (error: unknown) => void): void {
    this.#onFault = onFault;
  }

  /** Calls the listener soon after commits that changed one of the tables, once for a burst of them. */
  watch(tables: Watched[], listener: () => void): () => void {
    const watcher = { tables: tables.map(nameOf), listener };
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  /** Keeps a read's result until one of the tables, or an argument, changes. It is never out of date. */
  cached<Args extends unknown[], Result>(
    tables: Watched[],
    read: (...args: Args) => Result,
  ): (...args: Args) => Result {
    const names = tables.map(nameOf);
    let last: { key: unknown[]; result: Result } | undefined;
    return (...args) => {
      const key = [this.#rollbacks, ...names.map((name) => this.#versions.get(name)), ...args];
      if (!last?.key.every((part, at) => part === key[at])) last = { key, result: read(...args) };
      return last.result;
    };
  }

  /** Settles after the next commit to one of the tables, or when the signal aborts. */
  changed(tables: Watched[], signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        stopWatching();
        signal.removeEventListener('abort', finish);
        resolve();
      };
      const stopWatching = this.watch(tables, finish);
      signal.addEventListener('abort', finish);
      if (signal.aborted) finish();
    });
  }

  close(): void {
    this.#watchers.clear();
    this.#sqlite.close();
  }

  #announce(): void {
    this.#announcing = false;
    const changed = new Set(this.#changedTables);
    this.#changedTables.clear();
    for (const watcher of this.#watchers) {
      try {
        if (watcher.tables.some((table) => changed.has(table))) watcher.listener();
      } catch (error) {
        this.#onFault(error);
      }
    }
  }
}

export function openStore(file: string, migrationsFolder: string): Store {
  const sqlite = new Database(file);
  sqlite.pragma('journal_mode = WAL');
  // An intent must be on the disk before its request leaves, or a power cut could repeat the write.
  sqlite.pragma('synchronous = FULL');
  sqlite.pragma('foreign_keys = ON');
  return new Store(sqlite, migrationsFolder);
}
