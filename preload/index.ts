import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, WindowRequest } from '../engine/contract/bridge.ts';
import type { Reply } from '../engine/contract/errors.ts';
import type { TerminalEvent } from '../engine/contract/terminal.ts';
import { CHANNELS } from './channels.ts';

interface Stream {
  send: (message: unknown) => void;
  close: () => void;
}

/** Each stream has a port of its own. Ports die with their page, which tells the main process to let go. */
function openStream<Value>(
  channel: string,
  request: object,
  listener: (reply: Reply<Value>) => void,
): Stream {
  const { port1: ours, port2: theirs } = new MessageChannel();
  let open = true;
  ours.addEventListener('message', (event) => {
    if (open) listener(event.data as Reply<Value>);
  });
  ours.start();
  ipcRenderer.postMessage(channel, request, [theirs]);
  return {
    send: (message) => ours.postMessage(message),
    close: () => {
      open = false;
      ours.close();
    },
  };
}

const bridge: Bridge = {
  platform: process.platform,
  call: (name, input) => ipcRenderer.invoke(CHANNELS.call, { name, input }),
  desktop: (name, input) => ipcRenderer.invoke(CHANNELS.desktop, { name, input }),
  subscribe: (name, params, listener) => openStream(CHANNELS.view, { name, params }, listener).close,

  attachTerminal(id, listener) {
    const { send, close } = openStream<TerminalEvent>(CHANNELS.terminal, { id }, (reply) => {
      if (reply.ok) return listener(reply.value);
      listener({ type: 'screen', data: reply.message, cols: 80, rows: 24 });
      listener({ type: 'live', live: false });
    });
    return {
      write: (data) => send({ type: 'write', data }),
      resize: (cols, rows, claims) => send({ type: 'resize', cols, rows, claims }),
      acknowledge: (characters) => send({ type: 'acknowledge', characters }),
      close,
    };
  },

  onNavigate: (listener) =>
    openStream<WindowRequest>(CHANNELS.navigation, {}, (reply) => {
      if (reply.ok) listener(reply.value);
    }).close,
};

contextBridge.exposeInMainWorld('skep', bridge);
