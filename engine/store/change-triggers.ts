import type Database from 'better-sqlite3';

const ROWS_OF_EVENT = { insert: 'new', update: 'new', delete: 'old' };

/**
 * Reports every changed row, with the item that it is a fact about: the row itself in `items`, or its `item_id`.
 * Triggers do it so that no writer can forget to. They are temporary, so other programs can still open the file.
 */
export function reportChanges(
  sqlite: Database.Database,
  report: (table: string, itemId: number | null) => void,
): void {
  sqlite.function('report_change', (table: string, itemId: number | null) => report(table, itemId));
  const tables = sqlite
    .prepare<[], { name: string; hasItem: number }>(
      `select name, exists (select 1 from pragma_table_info(list.name) where name = 'item_id') as hasItem
       from pragma_table_list as list
       where schema = 'main' and type = 'table' and name not glob 'sqlite_*' and name not glob '__*'`,
    )
    .all();
  for (const { name, hasItem } of tables) {
    for (const [event, row] of Object.entries(ROWS_OF_EVENT)) {
      const itemId = name === 'items' ? `${row}.id` : hasItem ? `${row}.item_id` : 'null';
      sqlite.exec(
        `create temp trigger ${name}_${event} after ${event} on main.${name}
         begin select report_change('${name}', ${itemId}); end`,
      );
    }
  }
}
