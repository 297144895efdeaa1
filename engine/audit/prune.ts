import { setImmediate as breathe } from 'node:timers/promises';
import { gt, lte } from 'drizzle-orm';
import { takeWhile } from 'es-toolkit';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { audit } from '../store/tables/audit.ts';
import { wholeLog } from './entries.ts';

const DAY_MS = 86_400_000;
const READ_SLICE = 2_000;
const DELETE_SLICE = 32;

/** The last of the oldest entries that are all from before this time. So a clock that was set back costs no later entry. */
async function lastIdBefore({ db }: Ledger, cutoff: number, signal: AbortSignal): Promise<number> {
  let last = 0;
  while (!signal.aborted) {
    const slice = db
      .select({ id: audit.id, at: audit.at })
      .from(audit)
      .where(gt(audit.id, last))
      .orderBy(audit.id)
      .limit(READ_SLICE)
      .all();
    const old = takeWhile(slice, ({ at }) => at < cutoff);
    last = old.at(-1)?.id ?? last;
    if (old.length < READ_SLICE) break;
    await breathe();
  }
  return last;
}

/** Removes what is older than the settings keep. It goes by whole days, so that it adds one entry a day at most. */
export async function pruneAudit(ledger: Ledger, signal: AbortSignal): Promise<void> {
  const { db, store, settings } = ledger;
  const days = settings.current.audit.keep_days;
  // Defaults that stand in for an unreadable file may keep less, and the owner may think again half-way.
  const mayGoOn = (): boolean =>
    !signal.aborted && settings.loaded && settings.current.audit.keep_days === days;
  const cutoff = (Math.floor(ledger.now() / DAY_MS) - days) * DAY_MS;
  const last = await lastIdBefore(ledger, cutoff, signal);
  if (last === 0 || !mayGoOn()) return;

  const { low } = wholeLog(ledger);
  const count = last - low + 1;
  // First, so that no crash leaves a gap unexplained, and so that the log is never empty, which would restart its ids.
  record(ledger, {
    actor: 'skep',
    action: 'audit.pruned',
    text: `Removing ${count.toLocaleString('en')} ${count === 1 ? 'entry' : 'entries'} from before ${new Date(cutoff).toISOString().slice(0, 10)}, because the audit log keeps ${days} days.`,
  });
  for (let first = low; first <= last && mayGoOn(); first += DELETE_SLICE) {
    const upTo = Math.min(last, first + DELETE_SLICE - 1);
    store.write(() => db.delete(audit).where(lte(audit.id, upTo)).run());
    await breathe();
  }
}
