import type { Destination } from './contract/destination.ts';
import type { CallInput, CallName, CallOutput } from './contract/index.ts';
import type { ViewMessage } from './contract/live.ts';
import type { OnScreen } from './contract/notices.ts';
import type { Sound } from './contract/sounds.ts';
import type { TerminalEvent, TerminalLink } from './contract/terminal.ts';

/** A button on a notification. Only these calls are safe to make without a look first. */
export type NoticeAction = {
  [Name in 'inbox.snooze' | 'runs.retry']: { label: string; call: Name; input: CallInput<Name> };
}['inbox.snooze' | 'runs.retry'];

export interface Notice {
  title: string;
  body: string;
  destination: Destination;
  /** By which it is withdrawn. */
  id?: string;
  actions?: NoticeAction[];
  /** The agent's question, as a message's id, that a reply answers. */
  question?: number;
  /** Skep plays a sound of its own, so the system should not. */
  silent?: boolean;
}

/** The screen and speakers of a host that has them. */
export interface Desk {
  /** Null unless the owner is at a focused window. */
  onScreen(): OnScreen | null;
  /** When the owner last used a key or the pointer in one of its windows. */
  lastInputAt(): number;
  withdraw(id: string): void;
  play(sounds: Sound[], volume: number): void;
  /** Why the system did not show the last notification, or null. */
  refusal(): string | null;
  onChange(listener: () => void): () => void;
}

/** Encrypts with a key that the system's keychain holds. */
export interface Keychain {
  /** False where the system would only pretend to encrypt. */
  isAvailable(): Promise<boolean>;
  encrypt(text: string): Promise<Buffer>;
  decrypt(data: Buffer): Promise<string>;
}

export type PowerEvent = 'suspend' | 'resume' | 'on-ac' | 'on-battery';

/** What the system tells a desktop app. Without it the engine looks for itself, and learns of a change later. */
export interface Power {
  onBattery(): boolean;
  /** Whether there is any network at all. */
  isOnline(): boolean;
  onChange(listener: (event: PowerEvent) => void): () => void;
}

/** What differs between the desktop app and `skep serve`. */
export interface Host {
  homeRoot: string;
  env: NodeJS.ProcessEnv;
  now(): number;
  /** Waits on the clock that `now` reads, or until the signal aborts. The system's timers if left out. */
  sleep?(ms: number, signal: AbortSignal): Promise<void>;
  keychain?: Keychain;
  power?: Power;
  /** Keeps the computer from sleeping until the result is called. */
  keepAwake?(): () => void;
  /** Throws, with the remedy, if that cannot be arranged. */
  startAtLogin?(isWanted: boolean): void;
  notify(notice: Notice): void;
  desk?: Desk;
}

export interface Engine {
  /** Checks the input against the contract, so it may come from outside. Rejects with a SkepError. */
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>>;
  /** Sends the snapshot before it returns, and throws a SkepError on a bad name or parameters. */
  subscribe(name: string, params: unknown, listener: (message: ViewMessage) => void): () => void;
  attachTerminal(id: string, listener: (event: TerminalEvent) => void): TerminalLink;
  workspaceOf(run: string): string | null;
  /** Ends every process; the runs carry on at the next start. */
  close(): Promise<void>;
}
