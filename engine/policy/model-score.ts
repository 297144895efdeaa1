import type { ModelRecord } from '../contract/cost.ts';

const Z_95 = 1.96;
/** The dash of `opus-5-5`, but not that of a date or of `llama-3-8b`. */
const VERSION_DASH = /(?<=[a-z]-?[1-9]\d?)-(?=(?:\d|[1-9]\d)(?:-|$))/;

/** One name for a model, however a CLI or a gateway writes it. */
export function normalModelName(id: string): string {
  const bare = id.slice(id.lastIndexOf('/') + 1).toLowerCase();
  return bare.replace(/[:[].*$/s, '').replace(VERSION_DASH, '.') || id;
}

/** The pessimistic end of the 95% interval for a rate. */
export function wilsonLowerBound(successes: number, trials: number): number {
  if (successes === 0) return 0;
  const rate = successes / trials;
  const spread = Z_95 * Math.sqrt((rate * (1 - rate)) / trials + Z_95 ** 2 / (4 * trials ** 2));
  return (rate + Z_95 ** 2 / (2 * trials) - spread) / (1 + Z_95 ** 2 / trials);
}

/** Favours a long, clean record over a short, lucky one. */
export function modelScore({
  firstPass,
  merged,
  runs,
  failed,
  noShip,
}: Omit<ModelRecord, 'open' | 'closed'>): number {
  const bound = wilsonLowerBound(firstPass, merged);
  return runs === 0 ? bound : bound * (1 - failed / runs) * (1 - noShip / runs);
}
