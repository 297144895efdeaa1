import type { Tokens } from '../contract/conversation.ts';
import { usage } from '../store/tables/usage.ts';
import type { Ledger } from './ledger.ts';
import { pulseOf, updatePulse } from './pulses.ts';

export function totalOf({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

/** Adds one request to the ledger and to its run's totals, unless it is there already. */
export function recordUsage(ledger: Ledger, request: Omit<typeof usage.$inferSelect, 'id' | 'at'>): void {
  const { runId, cost } = request;
  ledger.store.write(() => {
    const row = { ...request, at: ledger.now() };
    if (ledger.db.insert(usage).values(row).onConflictDoNothing().run().changes === 0) return;
    const before = pulseOf(ledger, runId);
    updatePulse(ledger, runId, {
      tokens: (before?.tokens ?? 0) + totalOf(request),
      cost: (before?.cost ?? 0) + (cost ?? 0),
      unpricedTokens: (before?.unpricedTokens ?? 0) + (cost === null ? totalOf(request) : 0),
    });
  });
}
