import type { ActivityRow, TrainPlace } from '../contract/activity.ts';
import { itemChange } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { activityRows } from './rows.ts';

type RowReader = (ids: number[], places: Map<number, TrainPlace>, moment: string) => Map<number, ActivityRow>;

/** Reads again only the rows that have changed since the last page, or all of them at a new `moment`. */
export function createRowReader(ledger: Ledger): RowReader {
  let kept = new Map<number, { row: ActivityRow; stamp: string }>();
  return (ids, places, moment) => {
    const stampOf = (id: number): string => `${moment} ${ledger.store.versionOf(itemChange(id))}`;
    // A row with a pull request also shows other items, and its train.
    const isCurrent = (id: number): boolean => kept.get(id)?.stamp === stampOf(id) && !kept.get(id)!.row.pull;
    const stale = ids.filter((id) => !isCurrent(id));
    const fresh = stale.length > 0 ? activityRows(ledger, stale, places) : null;
    kept = new Map(ids.map((id) => [id, { row: fresh?.get(id) ?? kept.get(id)!.row, stamp: stampOf(id) }]));
    return new Map([...kept].map(([id, { row }]) => [id, row]));
  };
}
