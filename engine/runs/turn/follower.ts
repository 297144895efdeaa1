import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentSignal, Launch, Session } from '../../backends/backend.ts';
import type { RunWait } from '../../contract/runs.ts';
import { onlyReads } from '../../contract/recipes.ts';
import { addAsk, messagesIn, updateMessage } from '../../ledger/messages.ts';
import type { Exit, Glance, TerminalProcess } from '../../terminal/processes.ts';
import { hasNews, markHeard } from '../queue.ts';
import type { RunContext } from '../run-context.ts';
import type { Recorder } from './recorder.ts';
import { hasResult } from './result.ts';

export type TurnEnd =
  { type: 'exited'; code: number } | Extract<AgentSignal, { type: 'failed' | 'turn-ended' }>;

const TICK_MS = 1_000;
/** A CLI that has not started, and whose screen stands still, is showing a dialog. No key is ever sent to one. */
const DIALOG = { afterMs: 8_000, stillMs: 5_000, atLatestMs: 60_000 };
/** The CLI is not closed under the fingers of an owner who is typing in it. */
const TYPING_PAUSE_MS = 3_000;
const FILE_COUNT_TICKS = 5;
const MOST_OPTIONS = 10;
const BLANK: Glance = { title: '', text: '', printedAt: null };

/** Turns the signals of one agent process into the run's state, until its turn is over. */
export class Follower {
  readonly #context: RunContext;
  readonly #label: string;
  readonly #recorder: Recorder;
  readonly #session: Session | null;
  readonly #end = Promise.withResolvers<TurnEnd>();
  #process: TerminalProcess | null = null;
  #isOver = false;
  #hasStarted = false;
  /** The last signal that said anything about the run's state. */
  #latest: AgentSignal | null = null;
  #openAsk: number | null = null;
  #filesMayDiffer = true;

  constructor(context: RunContext, label: string, recorder: Recorder, follow: Launch['follow']) {
    this.#context = context;
    this.#label = label;
    this.#recorder = recorder;
    const look = async (): Promise<Glance> => (await this.#process?.look()) ?? BLANK;
    this.#session = follow?.({ emit: (signal) => this.#hear(signal), look }) ?? null;
    context.line.session = this.#session;
  }

  async follow(process: TerminalProcess): Promise<TurnEnd> {
    this.#process = process;
    if (!this.#session) this.#start();
    void process.exited.then((exit) => this.#exited(exit)).catch((error) => this.#end.reject(error));
    const stop = new AbortController();
    const ticking = this.#tick(process, stop.signal).catch((error: unknown) => this.#end.reject(error));
    try {
      return await this.#end.promise;
    } finally {
      this.#isOver = true;
      stop.abort();
      await ticking;
    }
  }

  /** Once the process is gone. Use is counted even for a run that was stopped. */
  async close(): Promise<void> {
    const { line, ledger } = this.#context;
    this.#isOver = true;
    await this.#session
      ?.finish?.()
      .catch((error: unknown) => ledger.log.warn({ err: error }, 'Lost some usage'));
    line.session = null;
    line.repliers.clear();
    this.#recorder.update({ tool: null, stalled: false });
  }

  /** Exit 0 ends a plain command's turn, and what it printed last is all that it said. A CLI says so itself. */
  #exited({ code, tail }: Exit): void {
    if (this.#session || code !== 0 || this.#context.signal.aborted)
      return this.#end.resolve({ type: 'exited', code });
    const isReport = this.#context.run.outcome === 'report' && tail.trim() !== '';
    const ended = { type: 'turn-ended', message: isReport ? tail.replace(/^/gm, '    ') : null } as const;
    this.#recorder.record(ended);
    this.#end.resolve(ended);
  }

  #hear(signal: AgentSignal): void {
    if (signal.type === 'usage' || signal.type === 'windows') return this.#recorder.record(signal);
    if (this.#isOver || this.#context.signal.aborted) return;
    this.#recorder.record(signal);
    this.#filesMayDiffer = true;
    if (signal.type === 'printed' || signal.type === 'plan') return;
    const previous = this.#latest;
    this.#latest = signal;
    if (signal.type === 'failed') return this.#end.resolve(signal);
    if (signal.type === 'waiting') return this.#waitFor('terminal', signal.reason);
    this.#start();
    this.#withdrawAsk();
    if (signal.type === 'asks') return this.#ask(signal);
    if (signal.type === 'turn-ended')
      return void this.#endTurn(signal).catch((error) => this.#end.reject(error));
    // The owner has typed a reply in the terminal.
    if (previous?.type === 'turn-ended') this.#context.dropQuestions();
    if (this.#context.run.state === 'needs-you') this.#context.backToWork(`${this.#label} is working.`);
  }

  #start(): void {
    if (!this.#hasStarted) markHeard(this.#context.ledger, this.#context.run);
    this.#hasStarted = true;
  }

  #waitFor(waitsFor: RunWait, why: string): void {
    const { run } = this.#context;
    if (waitsFor === 'terminal') this.#withdrawAsk();
    if (run.state !== 'needs-you' || run.why !== why) this.#context.waitWithAgent(waitsFor, why);
  }

  #ask({ ask, reply }: Extract<AgentSignal, { type: 'asks' }>): void {
    const { ledger, run, line } = this.#context;
    const options = ask.options.slice(0, MOST_OPTIONS);
    const shown = options.map((option) => this.#recorder.line(option));
    const { id, text } = addAsk(ledger, run.id, {
      kind: ask.kind,
      text: this.#recorder.clean(ask.text),
      options: shown,
    });
    this.#openAsk = id;
    if (reply) {
      line.repliers.set(id, (answer) => {
        this.#context.backToWork(`${this.#label} is working.`);
        reply(options[shown.indexOf(answer)] ?? answer);
      });
    }
    const opening = ask.kind === 'permission' ? 'The agent asks for permission' : 'The agent asks';
    this.#waitFor('answer', `${opening}: ${this.#recorder.line(text)}`);
  }

  #withdrawAsk(): void {
    const { ledger, run, line } = this.#context;
    const id = this.#openAsk;
    if (id === null) return;
    this.#openAsk = null;
    line.repliers.delete(id);
    if (messagesIn(ledger, run.id, 'open').some((ask) => ask.id === id))
      updateMessage(ledger, id, { state: 'withdrawn' });
  }

  /** A CLI with nothing to show is left open, for the owner to talk to in the chat or in its terminal. */
  async #endTurn(signal: Extract<AgentSignal, { type: 'turn-ended' }>): Promise<void> {
    const context = this.#context;
    const [isDone] = await Promise.all([hasResult(context), this.#session?.settle?.()]);
    const typingLeft = (): number => (this.#process?.lastTypedAt() ?? 0) + TYPING_PAUSE_MS - Date.now();
    while (isDone && typingLeft() > 0)
      await sleep(Math.min(typingLeft(), TYPING_PAUSE_MS), undefined, { signal: context.signal });
    if (this.#latest !== signal || this.#isOver) return;
    if (isDone || hasNews(context.ledger, context.run)) return this.#end.resolve(signal);
    const said = this.#recorder
      .clean(signal.message ?? '')
      .replace(/\s+/g, ' ')
      .trim()
      .slice(-300);
    this.#waitFor('answer', `${this.#label} ended its turn without a change${said ? `: ${said}` : '.'}`);
  }

  async #tick(process: TerminalProcess, stop: AbortSignal): Promise<void> {
    let before = BLANK;
    let stillMs = 0;
    for (let ticks = 1; await sleep(TICK_MS, true, { signal: stop }).catch(() => false); ticks++) {
      await this.#session
        ?.check()
        .catch((error: unknown) => this.#context.ledger.log.warn({ err: error }, 'A check failed'));
      if (stop.aborted || this.#context.signal.aborted) return;
      if (!this.#hasStarted || !this.#session) {
        const glance = await process.look();
        stillMs = glance.text === before.text && glance.text.trim() ? stillMs + TICK_MS : 0;
        if (!this.#session && glance.printedAt !== before.printedAt)
          this.#hear({ type: 'printed', text: glance.text });
        before = glance;
      }
      if (this.#context.run.state === 'working') {
        this.#recorder.workedFor(TICK_MS);
        this.#judgeSilence(ticks * TICK_MS, stillMs);
      }
      if (ticks % FILE_COUNT_TICKS === 2 && this.#filesMayDiffer && !onlyReads(this.#context.run.outcome))
        void this.#countFiles();
    }
  }

  #judgeSilence(elapsedMs: number, stillMs: number): void {
    const giveUp = (what: string): void =>
      this.#hear({ type: 'waiting', reason: `${this.#label} ${what}. Look at its terminal.` });
    if (!this.#hasStarted) {
      const isStuck = elapsedMs >= (stillMs >= DIALOG.stillMs ? DIALOG.afterMs : DIALOG.atLatestMs);
      return isStuck ? giveUp('has not started on the task') : undefined;
    }
    // Background work starts another turn when it ends, but a server that the agent left running never does.
    const inBackground = this.#latest?.type === 'working' && this.#latest.inBackground;
    if (
      inBackground &&
      this.#recorder.quietMs + TICK_MS >= this.#context.ledger.settings.current.limits.quiet_time
    )
      return giveUp('has ended its turn but left something running');
    this.#recorder.quietFor(TICK_MS);
  }

  async #countFiles(): Promise<void> {
    this.#filesMayDiffer = false;
    const files = await this.#context.preview.changedFiles(this.#context.run.baseSha!).catch(() => null);
    if (files && !this.#isOver && !this.#context.signal.aborted) this.#context.noteFiles(files);
  }
}
