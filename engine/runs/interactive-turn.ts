import { EventEmitter, on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentSignal, Backend } from '../backends/backend.ts';
import type { TerminalProcess } from '../terminal/processes.ts';
import type { RunContext } from './run-context.ts';

type TurnEvent = AgentSignal | { type: 'exited'; code: number };

/** A CLI that has sent no hook by now is showing a dialog. No key is ever sent to one blindly. */
const START_PATIENCE_MS = 10_000;
/** Background work starts another turn when it ends, but a server that the agent left running never does. */
const BACKGROUND_PATIENCE_MS = 5 * 60_000;
/** The CLI is not closed under the fingers of an owner who is typing in it. */
const TYPING_PAUSE_MS = 3_000;

async function typingPause(process: TerminalProcess, signal: AbortSignal): Promise<void> {
  const remaining = (): number => (process.lastTypedAt() ?? 0) + TYPING_PAUSE_MS - Date.now();
  while (remaining() > 0) await sleep(Math.min(remaining(), TYPING_PAUSE_MS), undefined, { signal });
}

/** Why a turn that has ended is not finished work, or null if it is. */
async function reasonToStay(
  context: RunContext,
  label: string,
  message: string | null,
): Promise<string | null> {
  const { blocker, baseSha } = context.run;
  if (blocker) return `The agent asks: ${blocker}`;
  if (await context.workspace.differsFrom(baseSha!)) return null;
  const said = message?.replace(/\s+/g, ' ').trim().slice(-300);
  return `${label} ended its turn without a change${said ? `: ${said}` : '.'}`;
}

/**
 * Follows a CLI that stays open. While it has nothing to show, it is left for the owner to talk to.
 * Returns 0 once a turn ends with a change, or the exit code if the CLI quits first.
 */
export async function followInteractiveTurn(
  context: RunContext,
  backend: Backend,
  process: TerminalProcess,
): Promise<number> {
  const { signal, hooks } = context;
  const inbox = new EventEmitter<{ event: [TurnEvent] }>();
  const events = on(inbox, 'event', { signal }) as AsyncIterable<[TurnEvent]>;
  let latest: TurnEvent | null = null;
  let silence: NodeJS.Timeout | undefined;
  let betweenTurns = false;
  const post = (event: TurnEvent | null | undefined): void => {
    if (!event) return;
    clearTimeout(silence);
    latest = event;
    inbox.emit('event', event);
  };
  const onHook = (payload: unknown): void => post(backend.readHook?.(payload));
  hooks.on('hook', onHook);
  void process.exited.then(({ code }) => post({ type: 'exited', code }));
  const giveUpAfter = (ms: number, what: string): void => {
    clearTimeout(silence);
    silence = setTimeout(
      () => post({ type: 'waiting', reason: `${backend.label} ${what}. Look at its terminal.` }),
      ms,
    );
  };
  giveUpAfter(START_PATIENCE_MS, 'has not started on the task');

  try {
    for await (const [event] of events) {
      if (event.type === 'exited') return event.code;
      if (event.type === 'working') {
        // Only a new turn answers a blocker. Quitting the CLI does not.
        if (betweenTurns) context.update({ blocker: null });
        betweenTurns = false;
        if (event.inBackground)
          giveUpAfter(BACKGROUND_PATIENCE_MS, 'has ended its turn but left something running');
        if (context.run.state === 'working') continue;
        context.update({ state: 'working', waitsFor: null, why: `${backend.label} is working.` });
        continue;
      }
      betweenTurns ||= event.type === 'turn-ended';
      const why =
        event.type === 'waiting' ? event.reason : await reasonToStay(context, backend.label, event.message);
      if (why === null) await typingPause(process, signal);
      if (latest !== event) continue;
      if (why === null) return 0;
      if (context.run.state !== 'needs-you' || context.run.why !== why) context.waitForOwner('terminal', why);
    }
    throw signal.reason;
  } finally {
    clearTimeout(silence);
    hooks.off('hook', onHook);
  }
}
