import { and, eq, isNull } from 'drizzle-orm';
import { messageOf } from '../contract/errors.ts';
import type { Host } from '../host.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runs } from '../store/tables/runs.ts';
import type { LaptopWatch } from './laptop.ts';

/** Keeps the computer awake while a run works on mains power. One that waits, also for a write to the forge, does not count. */
export function keepAwakeForRuns(
  ledger: Ledger,
  laptop: LaptopWatch,
  host: Pick<Host, 'keepAwake'>,
): () => void {
  const working = ledger.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.state, 'working'), isNull(runs.intentId)))
    .prepare();
  let release: (() => void) | undefined;

  function hold(isWanted: boolean): void {
    if (isWanted) return void (release ??= host.keepAwake?.());
    release?.();
    release = undefined;
  }
  const follow = (): void =>
    hold(
      ledger.settings.current.laptop.keep_awake && !laptop.read().onBattery && working.get() !== undefined,
    );

  const stops = [
    ledger.store.watch([runs], follow),
    ledger.settings.onChange(follow),
    laptop.onChange(follow),
  ];
  return () => {
    stops.forEach((stop) => stop());
    hold(false);
  };
}

/** Tells the host when `laptop.start_at_login` changes, and the owner if the host cannot follow. */
export function followStartAtLogin(
  { settings }: Ledger,
  host: Pick<Host, 'startAtLogin' | 'notify'>,
): () => void {
  let told: boolean | undefined;
  function follow(): void {
    const isWanted = settings.current.laptop.start_at_login;
    // The defaults that stand in for a broken file are not the owner's word.
    if (!settings.loaded || isWanted === told) return;
    told = isWanted;
    try {
      host.startAtLogin?.(isWanted);
    } catch (error) {
      const title = 'Skep could not change whether it starts at login';
      host.notify({ title, body: messageOf(error), destination: { section: 'home' } });
    }
  }
  follow();
  return settings.onChange(follow);
}
