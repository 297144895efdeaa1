import { settingsOfRepo } from '../ledger/lookup.ts';
import type { WorkServices } from '../services/work-services.ts';
import type { Repo } from '../store/tables/repos.ts';

export interface DeliveryServices extends WorkServices {
  /** Throws unless an agent of this backend could start there. */
  requireReady: (repo: Repo, backend: string) => Promise<void>;
}

export function backendOf({ backends, ledger }: DeliveryServices, repo: Repo, role: string): string {
  return backends.assign(role, settingsOfRepo(ledger, repo)).id;
}
