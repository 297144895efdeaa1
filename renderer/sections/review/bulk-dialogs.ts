import { useOverlays } from '../../ui/overlays/store.ts';
import type { Chosen } from './bulk.ts';

export function decideMany(
  verb: 'approve' | 'reject',
  picks: Chosen[],
  done: (item: string) => void,
): Promise<void> {
  return useOverlays().showDialog(import('./BulkDialog.vue'), { verb, picks, done });
}

export function approveBumps(repo?: string): Promise<void> {
  return useOverlays().showDialog(import('./BumpsDialog.vue'), { repo });
}
