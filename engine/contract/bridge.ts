import type { z } from 'zod';
import type { desktopCalls } from './desktop.ts';
import type { Destination } from './destination.ts';
import type { Reply } from './errors.ts';
import type { CallInput, CallName, CallOutput, ViewMeta, ViewName, ViewParams, ViewRow } from './index.ts';
import type { ViewMessage } from './live.ts';
import type { TerminalEvent, TerminalLink } from './terminal.ts';

export type DesktopCallName = keyof typeof desktopCalls;
export type DesktopInput<Name extends DesktopCallName> = z.input<(typeof desktopCalls)[Name]['input']>;
export type DesktopOutput<Name extends DesktopCallName> = (typeof desktopCalls)[Name]['output'];

/** What the main process asks of the window. A link or a notification has only a destination. */
export interface WindowCommand {
  command: 'new-run' | 'new-issue' | 'add-repository' | 'search' | 'notifications' | 'manual' | 'bad-link';
}

export type WindowRequest = Destination | WindowCommand;

/** All that a window can do: `window.skep`. */
export interface Bridge {
  platform: string;
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Reply<CallOutput<Name>>>;
  desktop<Name extends DesktopCallName>(
    name: Name,
    input: DesktopInput<Name>,
  ): Promise<Reply<DesktopOutput<Name>>>;
  /** Returns the function that ends the subscription. */
  subscribe<Name extends ViewName>(
    name: Name,
    params: ViewParams<Name>,
    listener: (message: Reply<ViewMessage<ViewRow<Name>, ViewMeta<Name>>>) => void,
  ): () => void;
  attachTerminal(id: string, listener: (event: TerminalEvent) => void): TerminalLink;
  onNavigate(listener: (request: WindowRequest) => void): () => void;
}
