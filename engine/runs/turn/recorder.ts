import { truncate } from 'es-toolkit/compat';
import type { AgentSignal, Usage, UsageWindow } from '../../backends/backend.ts';
import type { Pricer } from '../../backends/prices.ts';
import { maskSecrets } from '../../config/mask.ts';
import { addMessage } from '../../ledger/messages.ts';
import { pulseOf, updatePulse, type StoredPulse } from '../../ledger/pulses.ts';
import { recordRunEvent } from '../../ledger/run-records.ts';
import { recordWindow } from '../../ledger/spending.ts';
import { recordUsage, totalOf } from '../../ledger/usage-records.ts';
import type { RunContext } from '../run-context.ts';
import { testSummary } from './test-summary.ts';

const LONGEST_LINE = 300;
const LONGEST_MESSAGE = 60_000;
const MOST_STEPS = 100;
const MOST_WINDOWS = 5;
const WINDOW_MS = { unstated: 5 * 60 * 60_000, longest: 31 * 24 * 60 * 60_000 };
/** Mere signs of life are stored no more often than this. */
const ACTIVE_STEP_MS = 5_000;
/** A build or a test suite may say nothing for a good while and be well. */
const PATIENCE_WITH_A_TOOL = 3;

function isCount(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}

/** Stores what an agent's turn shows of itself: its tools, words, plan and use, and whether it has gone quiet. */
export class Recorder {
  /** Added up tick by tick, so that a laptop's sleep is no part of it. */
  quietMs = 0;
  readonly #context: RunContext;
  readonly #runId: string;
  readonly #secrets: string[];
  readonly #price: Pricer;
  #pulse: Partial<StoredPulse>;
  #unsavedMs = 0;

  constructor(context: RunContext, secrets: string[], price: Pricer) {
    this.#context = context;
    this.#runId = context.run.id;
    this.#secrets = secrets;
    this.#price = price;
    this.#pulse = pulseOf(context.ledger, this.#runId) ?? {};
  }

  /** Masked before it is cut, so that no part of a secret survives the cut. */
  clean(text: string, length: number = LONGEST_MESSAGE): string {
    return truncate(maskSecrets(text, this.#secrets), { length, omission: '…' });
  }

  line(text: string): string {
    return truncate(this.clean(text).replace(/\s+/g, ' ').trim(), { length: LONGEST_LINE, omission: '…' });
  }

  record(signal: AgentSignal): void {
    const { ledger } = this.#context;
    ledger.store.write(() => {
      switch (signal.type) {
        case 'tool': {
          const tool = this.line([signal.name, signal.detail].filter(Boolean).join(': '));
          addMessage(ledger, this.#runId, { kind: 'tool', text: tool });
          return this.active({ tool });
        }
        case 'printed': {
          const tests = testSummary(signal.text);
          return this.active(tests ? { tests } : {});
        }
        case 'plan': {
          const steps = signal.steps.slice(0, MOST_STEPS);
          return this.active({ plan: steps.map(({ text, state }) => ({ text: this.line(text), state })) });
        }
        case 'usage':
          return this.#count(signal.usage);
        case 'windows':
          return signal.windows.slice(0, MOST_WINDOWS).forEach((window) => this.#noteWindow(window));
        case 'turn-ended':
          if (signal.message?.trim())
            addMessage(ledger, this.#runId, { kind: 'agent', text: this.clean(signal.message.trimEnd()) });
          return this.active({ tool: null });
        default:
          return this.active({ tool: null });
      }
    });
  }

  active(change: Partial<StoredPulse> = {}): void {
    const now = this.#context.ledger.now();
    this.quietMs = 0;
    if (this.#pulse.stalled) this.#setStalled(false, 'Recovered: the agent is active again.');
    const isNews = Object.entries(change).some(
      ([key, value]) => this.#pulse[key as keyof StoredPulse] !== value,
    );
    if (isNews || now - (this.#pulse.activeAt ?? 0) >= ACTIVE_STEP_MS)
      this.update({ ...change, activeAt: now });
  }

  workedFor(ms: number): void {
    this.#unsavedMs += ms;
    if (this.#unsavedMs >= ACTIVE_STEP_MS) this.update({});
  }

  quietFor(ms: number): void {
    this.quietMs += ms;
    const { tool, stalled } = this.#pulse;
    const limit = this.#context.ledger.settings.current.limits.quiet_time * (tool ? PATIENCE_WITH_A_TOOL : 1);
    if (stalled || this.quietMs < limit) return;
    this.#setStalled(true, tool ? `Stalled: no news from ${tool}` : 'Stalled: the agent has gone quiet.');
  }

  update(asked: Partial<StoredPulse>): void {
    const change = { ...asked, workedMs: (this.#pulse.workedMs ?? 0) + this.#unsavedMs };
    this.#unsavedMs = 0;
    this.#pulse = { ...this.#pulse, ...change };
    updatePulse(this.#context.ledger, this.#runId, change);
  }

  #setStalled(stalled: boolean, text: string): void {
    const { ledger, run } = this.#context;
    ledger.store.write(() => {
      this.update({ stalled });
      addMessage(ledger, run.id, { kind: 'skep', text });
      recordRunEvent(ledger, run, { action: stalled ? 'stalled' : 'recovered', text });
    });
  }

  #noteWindow({ name, usedPercent, resetsAt }: UsageWindow): void {
    const { ledger, run } = this.#context;
    const now = ledger.now();
    const until = Math.min(resetsAt ?? now + WINDOW_MS.unstated, now + WINDOW_MS.longest);
    if (Number.isFinite(usedPercent + until))
      recordWindow(ledger, {
        backend: run.backend,
        name: this.line(name),
        usedPercent,
        resetsAt: Math.ceil(until),
      });
  }

  #count({ key, model, input, output, cacheRead, cacheWrite }: Usage): void {
    const { ledger, run } = this.#context;
    const tokens = { input, output, cacheRead, cacheWrite };
    // A negative count would hand a run its budget back.
    if (!Object.values(tokens).every(isCount) || totalOf(tokens) === 0) return;
    recordUsage(ledger, {
      ...tokens,
      runId: run.id,
      backend: run.backend,
      key: key.slice(0, LONGEST_LINE),
      model: this.line(model),
      cost: this.#price(model, tokens, ledger.now()),
    });
  }
}
