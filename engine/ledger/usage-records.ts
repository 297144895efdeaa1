import { desc, eq, sql } from 'drizzle-orm';
import { mapValues } from 'es-toolkit';
import type { Tokens } from '../contract/conversation.ts';
import { usage, usageHours } from '../store/tables/usage.ts';
import type { Ledger } from './ledger.ts';
import { runById } from './lookup.ts';
import { pulseOf, updatePulse } from './pulses.ts';

const HOUR_MS = 60 * 60_000;

export function totalOf({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

function mainModelOf({ db }: Ledger, runId: string): string {
  const byOutput = db
    .select({ model: usage.model })
    .from(usage)
    .where(eq(usage.runId, runId))
    .groupBy(usage.model);
  return byOutput.orderBy(desc(sql`sum(${usage.output})`)).get()!.model;
}

/** Adds one request to the ledger and to its run's totals, unless it is there already. */
export function recordUsage(ledger: Ledger, request: Omit<typeof usage.$inferSelect, 'id' | 'at'>): void {
  const { runId, cost } = request;
  ledger.store.write(() => {
    const row = { ...request, at: ledger.now() };
    if (ledger.db.insert(usage).values(row).onConflictDoNothing().run().changes === 0) return;
    const { repoId, role } = runById(ledger, runId);
    const { backend, model, input, output, cacheRead, cacheWrite } = request;
    const sums = {
      requests: 1,
      input,
      output,
      cacheRead,
      cacheWrite,
      cost: cost ?? 0,
      unpricedTokens: cost === null ? totalOf(request) : 0,
    };
    const added = mapValues(sums, (amount, name) => sql`${usageHours[name]} + ${amount}`);
    ledger.db
      .insert(usageHours)
      .values({ ...sums, hour: row.at - (row.at % HOUR_MS), repoId, role, backend, model })
      .onConflictDoUpdate({
        target: [usageHours.hour, usageHours.repoId, usageHours.role, usageHours.backend, usageHours.model],
        set: added,
      })
      .run();
    const before = pulseOf(ledger, runId);
    updatePulse(ledger, runId, {
      // More output from the model that leads cannot change the lead.
      model: before?.model === model ? model : mainModelOf(ledger, runId),
      tokens: (before?.tokens ?? 0) + totalOf(request),
      cost: (before?.cost ?? 0) + (cost ?? 0),
      unpricedTokens: (before?.unpricedTokens ?? 0) + (cost === null ? totalOf(request) : 0),
    });
  });
}
