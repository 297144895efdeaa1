import { z } from 'zod';
import type { Session, SessionLink } from '../backend.ts';
import type { Model } from './config.ts';
import {
  earlierSteps,
  event,
  planSignal,
  refusalSignal,
  toolCall,
  toolSignal,
  usageSignal,
  type Answer,
  type Event,
  type Part,
  type Refusal,
  type SessionError,
} from './events.ts';

/** What resources/opencode-plugin.mjs needs to start the turn. OpenCode takes no prompt when it resumes. */
export interface PluginTurn {
  title: string;
  task: string;
  followUp: string | null;
  model?: Model;
  variant?: string;
  gatewayProvider: string;
}

/** How the terminal's title starts while a conversation is on the screen. */
const CONVERSATION_TITLE = 'OC | ';
const INTERRUPT = 'MessageAbortedError';

const notStarted = z.object({ why: z.string() });

/** Follows one OpenCode process by what Skep's plugin posts. */
export class OpenCodeSession implements Session {
  readonly #link: SessionLink;
  #unclaimedTurn: PluginTurn | null;
  /** The conversations at work, in the order in which they began: the main one, then its sub-agents. */
  readonly #busy = new Set<string>();
  readonly #models = new Map<string, string>();
  #main: string | null = null;
  /** The main conversation's latest message, and its text. */
  #answer: Answer | null = null;
  #text: string[] = [];
  #error: SessionError | null = null;

  constructor(link: SessionLink, turn: PluginTurn) {
    this.#link = link;
    this.#unclaimedTurn = turn;
  }

  async receive(channel: string, payload: unknown): Promise<object> {
    if (channel === 'turn') {
      const turn = this.#unclaimedTurn;
      this.#unclaimedTurn = null;
      return { turn };
    }
    if (channel === 'screen')
      return { isShown: (await this.#link.look()).title.startsWith(CONVERSATION_TITLE) };
    if (channel === 'tool') this.#link.emit(toolSignal(toolCall.parse(payload)));
    if (channel === 'earlier-steps')
      for (const { part, model } of earlierSteps.parse(payload)) this.#link.emit(usageSignal(part, model));
    if (channel === 'not-started') {
      const why = notStarted.parse(payload).why.slice(0, 300);
      this.#link.emit({ type: 'waiting', reason: `OpenCode did not take its prompt: ${why}` });
    }
    const known = channel === 'event' ? event.safeParse(payload).data : undefined;
    if (known) this.#hear(known);
    return {};
  }

  /** The plugin tells everything, an interrupt included. */
  check(): Promise<void> {
    return Promise.resolve();
  }

  #hear({ type, properties, refusal }: Event): void {
    switch (type) {
      case 'session.status':
        return this.#status(properties.sessionID, properties.status.type, refusal);
      case 'session.error':
        return this.#fail(properties.sessionID, properties.error, refusal);
      case 'message.updated':
        return this.#message(properties.info);
      case 'message.part.updated':
        return this.#part(properties.part);
      case 'todo.updated':
        if (properties.sessionID === this.#main) this.#link.emit(planSignal(properties.todos));
        return;
      case 'permission.asked':
        return this.#link.emit({
          type: 'waiting',
          reason: 'OpenCode asks for a permission in its terminal.',
        });
      case 'permission.replied':
        return this.#link.emit({ type: 'working' });
    }
  }

  #status(session: string, status: string, refusal: Refusal | null): void {
    if (status === 'idle') {
      if (this.#busy.delete(session) && this.#busy.size === 0) this.#rest();
      return;
    }
    if (this.#busy.size === 0) [this.#main, this.#answer, this.#error] = [session, null, null];
    this.#busy.add(session);
    this.#link.emit((status === 'retry' && refusalSignal(refusal)) || { type: 'working' });
  }

  #fail(session: string, error: SessionError, refusal: Refusal | null): void {
    if (error.name === 'ProviderAuthError') return this.#link.emit({ type: 'failed', cause: 'signed-out' });
    // A token that cannot be renewed is an error with no status, after a refusal.
    const signal = refusalSignal(error.name === 'UnknownError' ? refusal : error.data);
    if (signal) return this.#link.emit(signal);
    if (session === this.#main) this.#error = error;
    // It never began, as when the model is unknown.
    if (this.#busy.size === 0 && error.name !== INTERRUPT)
      this.#link.emit({ type: 'failed', cause: 'other' });
  }

  #message(answer: Answer): void {
    const isNew = !this.#models.has(answer.id);
    this.#models.set(answer.id, answer.modelID);
    if (answer.sessionID !== this.#main) return;
    // OpenCode carries on after some errors, such as a conversation that it must compact.
    if (isNew) [this.#text, this.#error] = [[], null];
    if (isNew || answer.id === this.#answer?.id) this.#answer = answer;
  }

  #part(part: Part): void {
    if (part.type === 'step-finish')
      return this.#link.emit(usageSignal(part, this.#models.get(part.messageID) ?? 'unknown'));
    if (part.type === 'text') {
      if (part.messageID === this.#answer?.id) this.#text.push(part.text);
      return;
    }
    // After an interrupt, the tool that was cut off reports last.
    if (this.#busy.size === 0) return;
    if (part.tool === 'bash' && part.state.output)
      this.#link.emit({ type: 'printed', text: part.state.output });
    this.#link.emit({ type: 'working' });
  }

  #rest(): void {
    const error = this.#error ?? this.#answer?.error;
    const finish = this.#answer?.finish;
    if (error && error.name !== INTERRUPT) this.#link.emit({ type: 'failed', cause: 'other' });
    else if (error || !finish || finish === 'tool-calls')
      this.#link.emit({ type: 'waiting', reason: 'OpenCode was interrupted, and waits for a message.' });
    else this.#link.emit({ type: 'turn-ended', message: this.#text.join('\n\n').trim() || null });
  }
}
