import type { RowId, ViewData, ViewMessage } from '../contract/live.ts';

/** Returns a function that turns each reading of a view into what changed since the last, or null if nothing did. */
export function createViewDiffer(): (data: ViewData) => ViewMessage | null {
  let seq = 0;
  let rows = new Map<RowId, string>();
  let order: string | null = null;
  let meta: string | null = null;
  return (data) => {
    const ids = data.rows.map((row) => row.id);
    const nextRows = new Map(data.rows.map((row) => [row.id, JSON.stringify(row)]));
    const nextOrder = JSON.stringify(ids);
    const nextMeta = JSON.stringify(data.meta);
    const changed = data.rows.filter((row) => rows.get(row.id) !== nextRows.get(row.id));
    if (changed.length === 0 && nextOrder === order && nextMeta === meta) return null;
    const message: ViewMessage = { seq: seq++, changed };
    if (nextOrder !== order) message.order = ids;
    if (nextMeta !== meta) message.meta = data.meta;
    [rows, order, meta] = [nextRows, nextOrder, nextMeta];
    return message;
  };
}
