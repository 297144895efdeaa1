import { useOverlays } from '../../ui/overlays/store.ts';

export function showAccounts(): Promise<void> {
  return useOverlays().showDialog(import('./AccountsDialog.vue'), { reopen: showAccounts });
}

export function showOutbox(): Promise<void> {
  return useOverlays().showDialog(import('./OutboxDialog.vue'), {});
}
