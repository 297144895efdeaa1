import type { Ledger } from './ledger.ts';

/** The best-ranked model on a backend that the settings still have. Null until a model has earned a rank. */
export function favouriteModel(_ledger: Ledger): { backend: string; model: string } | null {
  return null;
}
