import type { AgentSignal, Session, SessionLink } from '../backend.ts';
import { RecordTail } from '../run-files.ts';
import { failureOf, readEvent, toolOf, usageOf, type SessionEvent } from './events.ts';
import { readHook } from './hooks.ts';

const INTERRUPTED = 'Copilot CLI was interrupted, and waits for you.';
const PERMISSION = 'Copilot CLI asks for permission in its terminal.';
/** The status line, under the input box. No event says that a shell is still running in the background. */
const STATUS_ROWS = 2;
const IN_BACKGROUND = /Waiting for background/;
const BUSY = /interrupt|Waiting for background/;
/** No event tells of an expired token. All that an agent says is indented, and this is not. */
const TOKEN_REFUSED =
  /^Authentication token found but could not be validated\.\s+^GitHub returned: Bad credentials/m;

/** The events of one run's conversation, with what earlier processes left in them. */
export interface History {
  tail: RecordTail;
  hasPrompt: boolean;
  /** A crash may have kept Skep from counting the last of it. */
  usage: AgentSignal[];
}

export async function readHistory(folder: string, sessionId: string): Promise<History> {
  const tail = new RecordTail(folder, `session-state/${sessionId}/events.jsonl`);
  const history: History = { tail, hasPrompt: false, usage: [] };
  for await (const { record } of tail.read()) {
    const event = readEvent(record);
    const usage = event && usageOf(event);
    if (usage) history.usage.push({ type: 'usage', usage });
    if (event?.type === 'user.message') history.hasPrompt = true;
  }
  return history;
}

/** Follows the events that the CLI appends as it works. None of them ends a turn, so its status line confirms that. */
export class CopilotSession implements Session {
  readonly #link: SessionLink;
  readonly #history: History;
  readonly #subAgents = new Set<string>();
  /** How the turn will have ended, if nothing follows. */
  #ending: AgentSignal | null = null;
  #hasStarted = false;
  #isInBackground = false;
  #needsPermission = false;

  constructor(link: SessionLink, history: History) {
    this.#link = link;
    this.#history = history;
  }

  receive(channel: string, payload: unknown): object {
    const signal = readHook(channel, payload);
    if (signal) this.#link.emit(signal);
    return {};
  }

  async check(): Promise<void> {
    await this.#readEvents();
    if (!this.#hasStarted && TOKEN_REFUSED.test((await this.#link.look()).text))
      return this.#link.emit({ type: 'failed', cause: 'signed-out' });
    if (this.#needsPermission) return this.#link.emit({ type: 'waiting', reason: PERMISSION });
    const ending = this.#ending;
    if (!ending) return;
    const status = (await this.#link.look()).text.trimEnd().split('\n').slice(-STATUS_ROWS).join(' ');
    await this.#readEvents();
    if (this.#ending !== ending) return;
    const hasSubAgents = this.#subAgents.size > 0;
    if (!hasSubAgents && !BUSY.test(status)) {
      this.#ending = null;
      return this.#link.emit(ending);
    }
    if (this.#isInBackground || hasSubAgents || !IN_BACKGROUND.test(status)) return;
    this.#isInBackground = true;
    this.#link.emit({ type: 'working', inBackground: true });
  }

  finish(): Promise<void> {
    return this.#readEvents();
  }

  async #readEvents(): Promise<void> {
    for (const signal of this.#history.usage.splice(0)) this.#link.emit(signal);
    for await (const { record } of this.#history.tail.read()) {
      const event = readEvent(record);
      if (!event) continue;
      const usage = usageOf(event);
      if (usage) this.#link.emit({ type: 'usage', usage });
      this.#followWork(event);
      if (!event.agentId) this.#followTurn(event);
    }
  }

  /** What the agent and its sub-agents alike do. */
  #followWork(event: SessionEvent): void {
    const { type, agentId, data } = event;
    switch (type) {
      case 'tool.execution_start':
        return this.#link.emit(toolOf(event));
      case 'tool.execution_complete':
        if (data.shellExecution && data.result)
          this.#link.emit({ type: 'printed', text: data.result.content });
        return this.#link.emit({ type: 'working' });
      case 'permission.requested':
        return void (this.#needsPermission = !data.resolvedByHook);
      case 'permission.completed':
        this.#needsPermission = false;
        return this.#link.emit({ type: 'working' });
      case 'subagent.started':
        return void (agentId && this.#subAgents.add(agentId));
      case 'subagent.completed':
      case 'subagent.failed':
        return void (agentId && this.#subAgents.delete(agentId));
      case 'session.error': {
        const cause = failureOf(event);
        if (cause) this.#link.emit({ type: 'failed', cause });
      }
    }
  }

  #followTurn({ type, data }: SessionEvent): void {
    switch (type) {
      case 'user.message':
      case 'assistant.turn_start':
        this.#hasStarted = true;
        this.#ending = null;
        this.#isInBackground = this.#needsPermission = false;
        return this.#link.emit({ type: 'working' });
      case 'assistant.message':
        this.#ending =
          data.toolRequests.length > 0 ? null : { type: 'turn-ended', message: data.content || null };
        return;
      case 'session.error':
        this.#subAgents.clear();
        this.#ending ??= { type: 'failed', cause: 'other' };
        return;
      case 'abort':
        this.#subAgents.clear();
        this.#needsPermission = false;
        this.#ending = { type: 'waiting', reason: INTERRUPTED };
    }
  }
}
