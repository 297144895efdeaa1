import type { WorkServices } from '../services/work-services.ts';

export function startDeliveries(_services: WorkServices) {
  return { calls: {}, views: {}, close: (): void => {} };
}
