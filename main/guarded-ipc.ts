import { ipcMain, type IpcMainEvent, type IpcMainInvokeEvent, type WebContents } from 'electron';
import type { z } from 'zod';
import { parseInput } from '../engine/contract/define.ts';
import { SkepError, toReply, type Reply } from '../engine/contract/errors.ts';
import type { Windows } from './windows.ts';

export interface StreamEnd {
  /** Gets what the page sends, unchecked. */
  receive?(message: unknown): void;
  close(): void;
}

/** The only way in from a page: it checks the sender and the request before a handler sees either. */
export class GuardedIpc {
  readonly #windows: Windows;

  constructor(windows: Windows) {
    this.#windows = windows;
  }

  handle<Schema extends z.ZodType>(
    channel: string,
    schema: Schema,
    handler: (request: z.output<Schema>, sender: WebContents) => unknown,
  ): void {
    ipcMain.handle(channel, (event, request: unknown) =>
      toReply(() => handler(this.#check(event, schema, request), event.sender)),
    );
  }

  /** The stream ends when its port does: when the page closes it, reloads, crashes or is closed. */
  stream<Schema extends z.ZodType>(
    channel: string,
    schema: Schema,
    open: (
      request: z.output<Schema>,
      send: (value: unknown) => void,
      sender: WebContents,
    ) => StreamEnd | Promise<StreamEnd>,
  ): void {
    ipcMain.on(channel, (event, request: unknown) => {
      const [port] = event.ports;
      if (!port) return;
      const post = (reply: Reply<unknown>): void => port.postMessage(reply);
      const opened = toReply(() =>
        open(this.#check(event, schema, request), (value) => post({ ok: true, value }), event.sender),
      );
      // The engine may still be starting. Chaining on one promise keeps what arrives meanwhile in order.
      const whenOpen = (use: (end: StreamEnd) => void): void => {
        opened.then((reply) => reply.ok && use(reply.value)).catch(console.error);
      };
      port.on('message', ({ data }) => whenOpen((end) => end.receive?.(data)));
      port.once('close', () => whenOpen((end) => end.close()));
      port.start();
      void opened.then((reply) => {
        if (reply.ok) return;
        post(reply);
        port.close();
      });
    });
  }

  #check<Schema extends z.ZodType>(
    event: IpcMainEvent | IpcMainInvokeEvent,
    schema: Schema,
    request: unknown,
  ): z.output<Schema> {
    if (!this.#windows.trusts(event.sender, event.senderFrame)) {
      throw new SkepError('refused', "Only Skep's own windows may ask this.");
    }
    return parseInput(schema, request);
  }
}
