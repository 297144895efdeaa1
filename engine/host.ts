import type { Destination } from './contract/bridge.ts';
import type { CallInput, CallName, CallOutput } from './contract/index.ts';
import type { ViewMessage } from './contract/live.ts';
import type { TerminalEvent, TerminalLink } from './contract/terminal.ts';

export interface Notice {
  title: string;
  body: string;
  destination: Destination;
}

/** What differs between the desktop app and `skep serve`. */
export interface Host {
  homeRoot: string;
  env: NodeJS.ProcessEnv;
  now(): number;
  notify(notice: Notice): void;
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
