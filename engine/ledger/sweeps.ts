import type { Settings } from '../contract/settings.ts';
import type { Ledger } from './ledger.ts';

const FIRST_SWEEP_MS = 60_000;
export const SWEEP_EVERY_MS = 3_600_000;

/** Clears out what is old, one sweep at a time: soon after the start, every hour, and when its limits change. */
export function startSweeps(
  ledger: Ledger,
  limitsKey: keyof Settings,
  sweep: (signal: AbortSignal) => Promise<void>,
): () => void {
  const stopping = new AbortController();
  let timer = setTimeout(sweepNow, FIRST_SWEEP_MS).unref();
  let limits = JSON.stringify(ledger.settings.current[limitsKey]);
  let sweeping = Promise.resolve();

  function sweepNow(): void {
    clearTimeout(timer);
    timer = setTimeout(sweepNow, SWEEP_EVERY_MS).unref();
    sweeping = sweeping
      .then(() => sweep(stopping.signal))
      .catch((error: unknown) =>
        ledger.log.error({ err: error, of: limitsKey }, 'What is old could not be removed'),
      );
  }

  const stopFollowing = ledger.settings.onChange(() => {
    const before = limits;
    limits = JSON.stringify(ledger.settings.current[limitsKey]);
    if (limits !== before) sweepNow();
  });
  return () => {
    stopping.abort();
    stopFollowing();
    clearTimeout(timer);
  };
}
