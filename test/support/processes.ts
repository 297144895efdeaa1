import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createHome } from '../../engine/config/home.ts';
import { locateInstallation } from '../../engine/config/installation.ts';
import type { TerminalEvent } from '../../engine/contract/terminal.ts';
import type { Confinement } from '../../engine/sandbox/confinement.ts';
import { baseEnvironment } from '../../engine/sandbox/environment.ts';
import { createProcesses } from '../../engine/terminal/client.ts';
import type { Processes, ProcessSpec } from '../../engine/terminal/processes.ts';
import { createEmulator } from '../../engine/terminal/supervisor/emulator.ts';

export const isWindows = process.platform === 'win32';

export function until<Value>(condition: () => Value | Promise<Value>) {
  return vi.waitUntil(condition, { timeout: 180_000, interval: 20 });
}

export function plant(file: string, content: string, mode = 0o644) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'skep-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

/** A real supervisor for one test, with a throw-away owner's home and SKEP_HOME. */
export function processBench() {
  const root = scratchFolder();
  const ownerHome = join(root, 'owner');
  const home = createHome(join(ownerHome, 'app data', 'skep'));
  const workspace = join(home.workspaces, 'one');
  const runFolder = join(home.runs, 'one');
  const temporary = join(runFolder, 'tmp');
  for (const folder of [ownerHome, workspace, temporary]) mkdirSync(folder, { recursive: true });
  const installation = locateInstallation();
  const owner: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: ownerHome };
  const context = { home, installation, ownerEnv: async () => owner };

  function start() {
    const started = createProcesses(context);
    onTestFinished(() => started.close());
    return started;
  }

  /** Unconfined unless `access` is given, which adds to the workspace and the run's folder. */
  function spec(argv: string[], access?: Partial<Confinement> | null, env = {}): ProcessSpec {
    return {
      argv,
      cwd: workspace,
      env: { ...baseEnvironment(owner), HOME: temporary, TMPDIR: temporary, ...env },
      marker: randomUUID(),
      confinement: access
        ? {
            protect: [],
            hosts: [],
            ports: [],
            ...access,
            read: [runFolder, ...(access.read ?? [])],
            write: [workspace, temporary, ...(access.write ?? [])],
          }
        : null,
    };
  }

  return {
    ...context,
    context,
    root,
    ownerHome,
    owner,
    workspace,
    runFolder,
    temporary,
    spec,
    start,
    processes: start(),
  };
}

export function nodeScript(source: string, ...args: string[]) {
  return [process.execPath, '-e', source, '--', ...args];
}

/** A view as the window keeps one: it draws what it is sent, and acknowledges it unless told not to. */
export function watch(processes: Pick<Processes, 'attach'>, terminal: string, { acknowledges = true } = {}) {
  const { xterm, whenParsed } = createEmulator({ cols: 80, rows: 24 }, 10_000);
  const events: TerminalEvent[] = [];
  const link = processes.attach(terminal, (event) => {
    events.push(event);
    if (event.type === 'screen') {
      xterm.reset();
      xterm.resize(event.cols, event.rows);
    }
    if (event.type === 'size') xterm.write('', () => xterm.resize(event.cols, event.rows));
    if ('data' in event) xterm.write(event.data);
    if (event.type === 'data' && acknowledges) link.acknowledge(event.data.length);
  });
  const text = () =>
    whenParsed(() => {
      const buffer = xterm.buffer.active;
      const lines = Array.from({ length: buffer.length }, (_, row) =>
        buffer.getLine(row)!.translateToString(true),
      );
      return lines.join('\n').trimEnd();
    });
  return {
    link,
    events,
    xterm,
    text,
    streamed: () => events.map((event) => (event.type === 'data' ? event.data : '')).join(''),
    shows: (wanted: string) =>
      until(async () => (await text()).includes(wanted)).catch(async () => {
        throw new Error(`The terminal never showed "${wanted}". It shows:\n${await text()}`);
      }),
  };
}
