import { eq } from 'drizzle-orm';
import { holdOf } from '../ledger/backend-holds.ts';
import { isPaused } from '../ledger/flags.ts';
import { pausedRoles } from '../store/tables/agents.ts';
import type { Run } from '../store/tables/runs.ts';
import type { RunServices } from './services.ts';

/** Why a run cannot start even with a slot free. */
export function standstill(
  { ledger, backends }: RunServices,
  run: Pick<Run, 'role' | 'backend' | 'step'>,
): string | null {
  if (isPaused(ledger.store)) return 'Waits because Skep is paused.';
  if (ledger.db.select().from(pausedRoles).where(eq(pausedRoles.role, run.role)).get())
    return `Waits because ${run.role} is paused.`;
  const hold = run.step === 'collect' || run.step === 'verify' ? null : holdOf(ledger, run.backend);
  if (!hold) return null;
  const label = backends.labelOf(run.backend);
  if (hold.until === null) return `Waits until ${label} is signed in again.`;
  const when = new Date(hold.until).toLocaleString('en-GB', {
    weekday: 'short',
    hour: '2-digit',
    minute: '2-digit',
  });
  return `Waits for ${label}'s limit to reset, at ${when}.`;
}
