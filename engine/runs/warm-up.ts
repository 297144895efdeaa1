import { loadPricer } from '../backends/prices.ts';
import { lanesAt } from '../policy/cadence.ts';
import type { RunServices } from './services.ts';

/** Launch comes first. */
const AFTER_MS = 5_000;

/** Where Skep may take an issue unasked, loads what a first run would otherwise wait for. Elsewhere that memory is saved. */
export function startWarmUp(services: RunServices): () => void {
  const { settings, log } = services.ledger;
  let timer: NodeJS.Timeout | undefined;

  function warmUp(): void {
    Promise.all([
      services.processes.sandboxStatus(),
      services.shims(),
      services.agentPort(),
      loadPricer(() => settings.current.prices),
    ]).catch((error: unknown) => log.warn({ err: error }, 'The first run could not be prepared for'));
  }

  function consider(): void {
    const { current } = settings;
    if (current.repos.some(({ level }) => lanesAt(current, level ?? current.level).length > 0))
      timer ??= setTimeout(warmUp, AFTER_MS);
  }
  const stopListening = settings.onChange(consider);
  consider();
  return () => {
    stopListening();
    clearTimeout(timer);
  };
}
