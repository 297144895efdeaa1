/** The process that holds every pty, terminal log and sandbox, off the engine's event loop. */
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { createBirpc } from 'birpc';
import { SkepError, toReply } from '../../contract/errors.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { logParts } from '../log-format.ts';
import { endTrees, tagged } from '../process-tree.ts';
import type { Glance, ProcessSpec } from '../processes.ts';
import type { EngineEvents, SupervisorCalls, SupervisorSetup, Surroundings } from '../protocol.ts';
import { prepareCommand, type Command } from './command.ts';
import { clampSize } from './emulator.ts';
import { returnGarbage } from './garbage.ts';
import { runPiped } from './piped-process.ts';
import { PtyProcess } from './pty-process.ts';
import { Terminal } from './terminal.ts';
import { View } from './view.ts';

const setup = JSON.parse(process.argv[2]!) as SupervisorSetup;
const sandbox = new Sandbox(setup.skepHome, setup.readable);
const terminals = new Map<string, Terminal>();
const views = new Map<number, { terminal: Terminal; view: View }>();
/** Commands whose sandbox is still being built. A kill takes one out, and it then never starts. */
const starting = new Set<number>();
const running = new Map<
  number,
  { kill(): Promise<unknown>; write?(data: string): void; look?(): Promise<Glance> }
>();
const networks = new Map<number, Command['network']>();
let isEnding = false;

function terminalNamed(id: string): Terminal {
  if (!terminals.has(id)) {
    terminals.set(id, new Terminal(logParts(setup.logs, id), () => terminals.delete(id)));
  }
  return terminals.get(id)!;
}

async function launch<Started>(
  id: number,
  spec: ProcessSpec,
  around: Surroundings,
  start: (command: Command) => Started,
): Promise<Started> {
  Object.assign(process.env, around);
  const command = await prepareCommand(spec, `${setup.tag}${id}/`, sandbox);
  try {
    if (isEnding) throw new SkepError('unavailable', 'Skep is shutting down, so it starts nothing new.');
    return start(command);
  } catch (error) {
    command.release();
    throw error;
  }
}

async function endAll(): Promise<void> {
  isEnding = true;
  await Promise.allSettled([...running.values()].map((child) => child.kill()));
}

const calls: SupervisorCalls = {
  ping: returnGarbage,
  endAll,
  sandboxStatus(around) {
    Object.assign(process.env, around);
    return sandbox.status();
  },
  spawn: (id, terminal, spec, around, recording) =>
    toReply(async () => {
      const child = await launch(id, spec, around, (command) => {
        const started = new PtyProcess(command, terminalNamed(terminal), recording);
        running.set(id, started);
        networks.set(id, command.network);
        if (command.network) command.network.onRefused = (host) => void engine.refused(id, host);
        void started.exited.then(() => networks.delete(id));
        void started.exited.then((exit) => engine.exited(id, exit)).finally(() => running.delete(id));
        return started;
      });
      return { marker: spec.marker, pid: child.pid, startTime: await child.startTime };
    }),
  exec: (id, spec, timeoutMs, around) =>
    toReply(async () => {
      starting.add(id);
      return launch(id, spec, around, (command) => {
        if (!starting.delete(id)) throw new SkepError('refused', 'It was stopped before it started.');
        const started = runPiped(command, timeoutMs);
        running.set(id, started);
        return started.result.finally(() => running.delete(id));
      }).finally(() => starting.delete(id));
    }),
  write: (id, data) => running.get(id)?.write?.(data),
  look: async (id) => running.get(id)?.look?.() ?? null,
  setRepoHosts: (id, hosts) => networks.get(id)?.setRepoHosts(hosts),
  kill: (id) => void (starting.delete(id) || running.get(id)?.kill()),
  announce: (terminal, text) => terminalNamed(terminal).announce(text),
  attach(id, name) {
    const terminal = terminalNamed(name);
    const view = new View((event) => void engine.show(id, event));
    views.set(id, { terminal, view });
    terminal.attach(view);
  },
  type: (id, data) => views.get(id)?.terminal.type(data),
  resize(id, cols, rows, claims) {
    const attached = views.get(id);
    attached?.terminal.fit(attached.view, clampSize(cols, rows), claims);
  },
  acknowledge(id, characters) {
    const attached = views.get(id);
    attached?.terminal.acknowledge(attached.view, characters);
  },
  detach(id) {
    const attached = views.get(id);
    attached?.terminal.detach(attached.view);
    views.delete(id);
  },
};

const engine = createBirpc<EngineEvents, SupervisorCalls>(calls, {
  // A failed send means that the engine is gone, which `disconnect` reports.
  post: (message) => process.send?.(message, undefined, undefined, () => {}),
  on: (receive) => process.on('message', receive),
  eventNames: ['exited', 'refused', 'show'],
  timeout: -1,
});

async function shutDown(): Promise<void> {
  await endAll();
  await endTrees(tagged(setup.tag));
  // The engine made the folder for this process, but may no longer be there to remove it.
  const scratch = process.env.TMPDIR;
  if (process.platform !== 'win32' && scratch === dirname(process.cwd())) {
    process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  }
  process.exit(0);
}

// Nobody reads the other end once the engine has died.
process.stderr.on('error', () => {});
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, () => void shutDown());
if (!process.connected) void shutDown();
