export type RowId = string | number;

export interface Keyed {
  id: RowId;
}

export interface ViewData<Row extends Keyed = Keyed, Meta = unknown> {
  rows: Row[];
  meta: Meta;
}

/** Message 0 is the whole view. Each later one holds what changed: a missing number means subscribe again. */
export interface ViewMessage<Row extends Keyed = Keyed, Meta = unknown> {
  seq: number;
  /** Rows that are new or different. */
  changed: Row[];
  /** Every id in order; left out when neither the members nor their order changed. */
  order?: RowId[];
  meta?: Meta;
}

/** Rows that did not change keep their identity, so a list repaints only what moved. */
export function applyViewMessage<Row extends Keyed, Meta>(
  before: ViewData<Row, Meta> | null,
  message: ViewMessage<Row, Meta>,
): ViewData<Row, Meta> {
  const earlier = before?.rows ?? [];
  const byId = new Map([...earlier, ...message.changed].map((row) => [row.id, row]));
  const order = message.order ?? earlier.map((row) => row.id);
  return {
    rows: order.map((id) => byId.get(id)!),
    meta: ('meta' in message ? message.meta : before?.meta) as Meta,
  };
}
