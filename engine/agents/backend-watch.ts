import { EventEmitter } from 'node:events';
import type { BackendRow, Hold } from '../contract/agents.ts';
import type { BackendStatus } from '../contract/app.ts';
import { holdOf } from '../ledger/backend-holds.ts';
import type { Services } from '../services/services.ts';
import { backendHolds } from '../store/tables/agents.ts';

/** A longer delay overflows a timer. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

/** What was last found out about each backend. Finding out is slow, and views are not, so they read this. */
export class BackendWatch {
  readonly #services: Services;
  readonly #events = new EventEmitter<{ change: [] }>().setMaxListeners(0);
  readonly #stops: (() => void)[];
  #found = new Map<string, BackendStatus>();
  #looks = 0;
  /** Once the versions have been asked for they are kept up, which costs little. */
  #withVersions = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(services: Services) {
    this.#services = services;
    const { settings, store } = services.ledger;
    this.#stops = [
      settings.onChange(() => this.refresh()),
      store.watch([backendHolds], () => this.#awaitReset()),
    ];
    this.#awaitReset();
  }

  statusOf(id: string): BackendStatus | undefined {
    return this.#found.get(id);
  }

  holdOf(id: string): Hold | null {
    const hold = holdOf(this.#services.ledger, id);
    return hold && { cause: hold.cause, since: hold.since, until: hold.until };
  }

  rows(found: Map<string, BackendStatus> = this.#found): BackendRow[] {
    const { backends } = this.#services;
    const inUse = backends.inUse();
    const defaultId = backends.assign('defaults').id;
    return backends.ids().flatMap((id) => {
      const status = found.get(id);
      if (!status) return [];
      const settings = backends.settingsOf(id);
      const { gateway = null, model = null } = settings.kind === 'command' ? {} : settings;
      const use = { isDefault: id === defaultId, inUse: inUse.includes(id) };
      return [{ ...status, ...use, kind: settings.kind, gateway, model, hold: this.holdOf(id) }];
    });
  }

  /** Starts no program unless versions are wanted, and then tells the rest first. */
  async look(versions: boolean): Promise<BackendRow[]> {
    const turn = ++this.#looks;
    this.#withVersions ||= versions;
    const find = async (version: boolean): Promise<Map<string, BackendStatus>> => {
      const statuses = await this.#services.backends.statuses({ version });
      const found = new Map(statuses.map((status) => [status.id, status]));
      if (turn === this.#looks) {
        this.#found = found;
        this.#events.emit('change');
      }
      return found;
    };
    const found = await find(false);
    return this.rows(this.#withVersions ? await find(true) : found);
  }

  /** Looks again in the background, if anything is showing the result. */
  refresh(): void {
    if (this.#events.listenerCount('change') === 0) return;
    // Only an engine that is closing makes it fail: a backend's own trouble is part of its status.
    this.look(false).catch(() => undefined);
  }

  readonly onChange = (listener: () => void): (() => void) => {
    this.#events.on('change', listener);
    this.refresh();
    return () => void this.#events.off('change', listener);
  };

  close(): void {
    clearTimeout(this.#timer);
    this.#events.removeAllListeners();
    this.#stops.forEach((stop) => stop());
  }

  /** A limit ends with no write to tell the views. */
  #awaitReset(): void {
    const { db, now } = this.#services.ledger;
    clearTimeout(this.#timer);
    const holds = db.select().from(backendHolds).all();
    const waits = holds.map(({ until }) => (until ?? 0) - now()).filter((ms) => ms > 0);
    if (waits.length === 0) return;
    const tell = (): void => {
      this.#awaitReset();
      this.#events.emit('change');
    };
    this.#timer = setTimeout(tell, Math.min(...waits, LONGEST_WAIT_MS)).unref();
  }
}
