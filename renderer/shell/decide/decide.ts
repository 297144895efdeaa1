import type { ItemRow } from '#contract/items.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

type Row = Pick<ItemRow, 'ref' | 'title'>;

export function decideOne({ ref, title }: Row): Promise<void> {
  return useOverlays().showDialog(import('./DecideDialog.vue'), { item: ref, title });
}

/** One list of previews, and then a result on each row. */
export function decideMany(rows: Row[]): Promise<void> {
  if (rows.length === 1) return decideOne(rows[0]!);
  const picks = rows.map(({ ref, title }) => ({ item: ref, title }));
  return useOverlays().showDialog(import('./DecideManyDialog.vue'), { picks });
}
