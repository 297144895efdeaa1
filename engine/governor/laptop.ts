import { EventEmitter } from 'node:events';
import { and, eq, isNotNull, sql } from 'drizzle-orm';
import type { Laptop } from '../contract/governor.ts';
import type { Host, PowerEvent } from '../host.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runs } from '../store/tables/runs.ts';
import { isCutOff } from './offline.ts';
import {
  availableMemoryMb,
  freeDiskMb,
  hasNetwork,
  loadPerCore,
  readBattery,
  type Battery,
} from './sensors.ts';
import type { SleepWatch } from './sleep-watch.ts';

const BEAT_MS = 10_000;
/** On macOS and Windows it takes other programs to read the battery. */
const BATTERY_MS = 2 * 60_000;

/** `link` is a change between mains and battery, or a network that has come back. `means` is anything else. */
export type LaptopChange = 'woke' | 'link' | 'means';

/** What the governor knows of the computer. It is sampled in the background, so that reading it costs nothing. */
export class LaptopWatch {
  /** Settles with the first readings, so that nothing starts on a flat battery for want of them. */
  readonly ready: Promise<void>;
  readonly #ledger: Ledger;
  readonly #host: Pick<Host, 'homeRoot' | 'power'>;
  readonly #sleep: SleepWatch;
  readonly #changes = new EventEmitter<{ change: [LaptopChange] }>();
  readonly #stops: ((() => void) | undefined)[];
  #link = { onBattery: false, online: true };
  #means: Pick<Laptop, 'load' | 'freeMemoryMb' | 'freeDiskMb'> = {
    load: null,
    freeMemoryMb: null,
    freeDiskMb: null,
  };
  #battery: Battery | null = null;
  #batteryDueAt = 0;
  #offlineSince: number | null = null;
  #verdicts = '';
  #isClosed = false;

  constructor(ledger: Ledger, host: Pick<Host, 'homeRoot' | 'power'>, sleep: SleepWatch) {
    this.#ledger = ledger;
    this.#host = host;
    this.#sleep = sleep;
    sleep.onWake = () => void setImmediate(() => this.#wake());
    const beat = setInterval(() => void this.#sample(), BEAT_MS).unref();
    this.#stops = [
      () => clearInterval(beat),
      host.power?.onChange((event) => this.#hear(event)),
      ledger.settings.onChange(() => this.#readLink()),
    ];
    this.ready = this.#sample();
  }

  get wokeAt(): number | null {
    return this.#sleep.wokeAt;
  }

  get onBattery(): boolean {
    return this.#link.onBattery;
  }

  read(): Laptop {
    this.#discountSleep();
    const batteryPercent = this.#battery?.percent ?? null;
    return { ...this.#link, ...this.#means, batteryPercent, wokeAt: this.wokeAt };
  }

  onChange(listener: (change: LaptopChange) => void): () => void {
    this.#changes.on('change', listener);
    return () => void this.#changes.off('change', listener);
  }

  close(): void {
    this.#isClosed = true;
    this.#stops.forEach((stop) => stop?.());
    this.#changes.removeAllListeners();
  }

  #hear(event: PowerEvent): void {
    if (event === 'suspend') return this.#sleep.suspending();
    if (event === 'resume') this.#sleep.resumed();
    this.#batteryDueAt = 0;
    void this.#sample();
  }

  /** Nobody could have answered while the computer slept, so that time is taken off every wait for the owner. */
  #discountSleep(): void {
    const sleptMs = this.#sleep.takeSleep();
    if (!sleptMs || this.#isClosed) return;
    const { db, store, now } = this.#ledger;
    store.write(() =>
      db
        .update(runs)
        .set({ waitingSince: sql`min(${runs.waitingSince} + ${sleptMs}, ${now()})` })
        .where(and(eq(runs.state, 'needs-you'), isNotNull(runs.waitingSince)))
        .run(),
    );
  }

  #wake(): void {
    if (this.#isClosed) return;
    this.#discountSleep();
    this.#batteryDueAt = 0;
    this.#changes.emit('change', 'woke');
    void this.#sample();
  }

  #readLink(): void {
    const { power } = this.#host;
    const now = this.#ledger.now();
    this.#offlineSince = (power?.isOnline() ?? hasNetwork()) ? null : (this.#offlineSince ?? now);
    const before = this.#link;
    const link = (this.#link = {
      onBattery: power?.onBattery() ?? this.#battery?.discharging ?? false,
      online:
        this.#offlineSince === null ||
        !isCutOff(this.#ledger, Math.max(this.#offlineSince, this.wokeAt ?? 0)),
    });
    if (link.onBattery !== before.onBattery || (link.online && !before.online))
      this.#changes.emit('change', 'link');
    else if (link.online !== before.online) this.#changes.emit('change', 'means');
  }

  async #sampleBattery(): Promise<void> {
    if (performance.now() < this.#batteryDueAt) return;
    // On mains the level holds nothing back, and a host with power events says when that ends.
    if (this.#host.power?.onBattery() === false) return void (this.#battery = null);
    this.#batteryDueAt = performance.now() + BATTERY_MS;
    this.#battery = await readBattery();
  }

  async #sample(): Promise<void> {
    try {
      this.#readLink();
      const [memory, disk] = await Promise.all([
        availableMemoryMb(),
        freeDiskMb(this.#host.homeRoot),
        this.#sampleBattery(),
      ]);
      if (this.#isClosed) return;
      this.#means = { load: loadPerCore(), freeMemoryMb: memory, freeDiskMb: disk };
      if (!this.#host.power && this.#link.onBattery !== Boolean(this.#battery?.discharging)) this.#readLink();
      this.#announceMeans();
    } catch (error) {
      this.#ledger.log.error({ err: error }, 'The computer could not be read');
    }
  }

  /** Load, memory and disk differ at every look, which is news only when one crosses its limit. */
  #announceMeans(): void {
    const { limits } = this.#ledger.settings.current;
    const { load, freeMemoryMb, freeDiskMb } = this.#means;
    const verdicts = [
      (load ?? 0) > limits.load,
      (freeMemoryMb ?? Infinity) < limits.free_memory_mb,
      (freeDiskMb ?? Infinity) < limits.free_disk_mb,
      this.#battery?.percent,
    ].join();
    if (verdicts === this.#verdicts) return;
    this.#verdicts = verdicts;
    this.#changes.emit('change', 'means');
  }
}
