import type { GatewayRow } from '#contract/gateways.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

/** Null adds one. */
export async function editRole(role: string | null): Promise<void> {
  const saved = role === null ? null : await call('agents.settings', { role });
  await useOverlays().showDialog(import('./RoleDialog.vue'), { role, saved });
}

/** Null adds one. */
export function editGateway(saved: GatewayRow | null): Promise<void> {
  return useOverlays().showDialog(import('./GatewayDialog.vue'), { saved });
}
