import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { CallName } from '../engine/contract/index.ts';
import type { TerminalLink } from '../engine/contract/terminal.ts';
import { CHANNELS } from '../preload/channels.ts';
import { callDesktop, type Desktop } from './desktop-calls.ts';
import { GuardedIpc } from './guarded-ipc.ts';

const name = z.string().max(100);
const callRequest = z.strictObject({ name, input: z.unknown() });
const viewRequest = z.strictObject({ name, params: z.unknown() });
const terminalRequest = z.strictObject({ id: z.string().regex(/^[\w-]{1,200}$/) });

const cells = z.int().min(1).max(2_000);
const terminalCommand = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('write'), data: z.string() }),
  z.strictObject({ type: z.literal('resize'), cols: cells, rows: cells, claims: z.boolean().optional() }),
  z.strictObject({ type: z.literal('acknowledge'), characters: z.int().min(0) }),
]);

/** The main process's half of `window.skep`. The engine checks its own names and inputs against the contract. */
export function serveBridge(desktop: Desktop): void {
  const { engine, windows } = desktop;
  const ipc = new GuardedIpc(windows);

  // Electron serves every waiting message before Node's loop, where views are updated and timers fire.
  const oneATurn = pLimit(1);
  ipc.handle(CHANNELS.call, callRequest, async ({ name, input }) => {
    const started = await engine;
    await oneATurn(() => setImmediate());
    return started.call(name as CallName, input as never);
  });
  ipc.handle(CHANNELS.desktop, callRequest, ({ name, input }, sender) =>
    callDesktop(name, input, desktop, sender),
  );
  ipc.stream(CHANNELS.view, viewRequest, async ({ name, params }, send) => ({
    close: (await engine).subscribe(name, params, send),
  }));
  ipc.stream(CHANNELS.terminal, terminalRequest, async ({ id }, send) => {
    const link = (await engine).attachTerminal(id, send);
    return { receive: (message) => obey(link, message), close: () => link.close() };
  });
  ipc.stream(CHANNELS.navigation, z.strictObject({}), (_request, send, sender) => ({
    close: windows.onNavigate(sender, send),
  }));
}

function obey(link: TerminalLink, message: unknown): void {
  const command = terminalCommand.safeParse(message).data;
  switch (command?.type) {
    case 'write':
      return link.write(command.data);
    case 'resize':
      return link.resize(command.cols, command.rows, command.claims);
    case 'acknowledge':
      return link.acknowledge(command.characters);
  }
}
