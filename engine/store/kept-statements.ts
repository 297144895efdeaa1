import type Database from 'better-sqlite3';

/** A list of values makes a new text for each length, so there is no natural end to them. */
const MOST_KEPT = 500;

/** The connection as drizzle uses it, compiling each text once. Drizzle would do so for every query, triggers and all. */
export function keepStatements(sqlite: Database.Database): Database.Database {
  const kept = new Map<string, Database.Statement>();
  function prepare(text: string): Database.Statement {
    const statement = kept.get(text) ?? sqlite.prepare(text);
    // A map keeps its order, so the first key is the one that was used longest ago.
    kept.delete(text);
    kept.set(text, statement);
    if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value!);
    // Drizzle turns this on when it wants rows as arrays, and never off.
    return statement.reader ? statement.raw(false) : statement;
  }
  return { prepare, transaction: sqlite.transaction.bind(sqlite) } as Database.Database;
}
