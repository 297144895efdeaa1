import type { Keyed } from '#contract/live.ts';
import type { Page, Slot } from './steady.ts';

/** The rows that the owner has chosen in a table. Its owner keeps them, and leaves out any that cannot be chosen. */
export interface Selection<Row> {
  count(): number;
  has(row: Row): boolean;
  toggle(row: Row): void;
  add(rows: Row[]): void;
  /** For a range that reaches past the rows that are loaded. */
  addBetween(first: number, last: number): void;
  clear(): void;
}

export interface SelectionGestures<Row> {
  /** Each says whether it has dealt with the event. A click on `[role=checkbox]` chooses its row. */
  click(event: MouseEvent, row: Row, index: number): boolean;
  key(event: KeyboardEvent, row: Row, index: number): boolean;
  /** Adds these two rows, and all between them. */
  extend(from: number, to: number): void;
}

export function selectionGestures<Row extends Keyed>(
  selection: Selection<Row>,
  shown: () => Page<Slot<Row>>,
): SelectionGestures<Row> {
  let anchor: { id: Row['id']; index: number } | null = null;

  function extend(from: number, to: number): void {
    const { rows, offset } = shown();
    const [first, last] = [Math.min(from, to), Math.max(from, to)];
    if (first < offset || last >= offset + rows.length) return selection.addBetween(first, last);
    selection.add(
      rows.slice(first - offset, last - offset + 1).flatMap(({ row, gone }) => (gone ? [] : [row])),
    );
  }

  function choose({ shiftKey }: MouseEvent | KeyboardEvent, row: Row, index: number): void {
    if (shiftKey && anchor && selection.count() > 0) {
      const { rows, offset } = shown();
      const found = rows.findIndex((slot) => slot.row.id === anchor!.id);
      extend(found < 0 ? anchor.index : found + offset, index);
    } else selection.toggle(row);
    anchor = { id: row.id, index };
  }

  return {
    extend,
    click(event, row, index) {
      const chooses =
        event.shiftKey ||
        event.ctrlKey ||
        event.metaKey ||
        (event.target as Element).closest('[role=checkbox]') !== null;
      if (chooses) choose(event, row, index);
      return chooses;
    },
    key(event, row, index) {
      if (event.key === ' ' && event.target === event.currentTarget) choose(event, row, index);
      else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) extend(0, shown().total - 1);
      else if (event.key === 'Escape' && selection.count() > 0) selection.clear();
      else return false;
      event.preventDefault();
      return true;
    },
  };
}
