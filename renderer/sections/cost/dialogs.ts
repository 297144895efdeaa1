import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

export async function editPrices(): Promise<void> {
  const saved = await call('cost.prices', {});
  await useOverlays().showDialog(import('./PricesDialog.vue'), { saved });
}
