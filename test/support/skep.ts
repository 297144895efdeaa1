import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { callEngine } from '../../engine/cli/client.ts';
import type { CallInput, CallName } from '../../engine/contract/index.ts';
import type { RunRow } from '../../engine/contract/runs.ts';
import { temporaryFolder } from './git.ts';

const ROOT = join(import.meta.dirname, '../..');
/** `npm test` has just built the engine, which then starts in a third of the time. Otherwise its source is run. */
const ENGINE = join(
  ROOT,
  process.env.npm_lifecycle_event === 'test' ? 'out/main/cli.js' : 'engine/cli/main.ts',
);
/** The command as users have it. */
export const BUILT = join(ROOT, 'bin/skep.js');

/** Waits until `look` gives something truthy, and returns it. A look that throws has not found it yet. */
export async function until<Found>(what: string, look: () => Found | Promise<Found>, timeoutMs = 180_000) {
  const began = Date.now();
  let last: unknown;
  while (Date.now() - began < timeoutMs) {
    try {
      const found = await look();
      if (found) return found;
    } catch (error) {
      last = error;
    }
    // Each look takes time from the work that it waits for, so a long wait looks less often.
    await sleep(Math.min(40 + (Date.now() - began) / 8, 250));
  }
  throw new Error(`Timed out waiting for ${what}. ${last instanceof Error ? last.message : ''}`);
}

/** Settings for an agent that is this shell script. */
export function shellAgent(script: string) {
  return {
    backends: { mine: { kind: 'command', command: ['sh', '-ec', script] } },
    agents: { defaults: { backend: 'mine' } },
  };
}

/** For an agent's script: waits until the test calls `release`. */
export const WAIT_FOR_RELEASE = 'touch "$TMPDIR/waiting"; until [ -e "$TMPDIR/go" ]; do sleep 0.05; done';

const running = new Set<Skep>();

export async function stopEverySkep() {
  await Promise.all([...running].map((skep) => skep.quit()));
}

/** A SKEP_HOME and an owner's home of its own, with `skep serve` as a real process that can be killed. */
export class Skep {
  readonly ownerHome = temporaryFolder();
  readonly home = join(this.ownerHome, 'skep home é');
  readonly env: Record<string, string>;
  readonly entry: string;
  /** All that `skep serve` has printed, notifications included. */
  output = '';
  #server: ReturnType<typeof spawn> | null = null;

  constructor(settings: object | string, env: Record<string, string> = {}, entry = ENGINE) {
    mkdirSync(this.home);
    this.configure(settings);
    this.entry = entry;
    this.env = {
      PATH: process.env.PATH!,
      TERM: 'dumb',
      HOME: this.ownerHome,
      SKEP_HOME: this.home,
      // So that keeping awake never reaches the system that the tests run on.
      DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(this.ownerHome, 'no-bus')}`,
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE ?? '',
      ...env,
    };
  }

  configure(settings: object | string) {
    writeFileSync(
      join(this.home, 'skep.yaml'),
      typeof settings === 'string' ? settings : stringify(settings),
    );
  }

  async start() {
    const server = spawn(process.execPath, [this.entry, 'serve'], {
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#server = server;
    running.add(this);
    for (const stream of [server.stdout, server.stderr])
      stream.on('data', (data) => (this.output += String(data)));
    await until('the engine', async () => server.exitCode !== null || (await this.call('app.status', {})));
    if (server.exitCode !== null) throw new Error(`skep serve exited: ${this.output}`);
    return this;
  }

  /** Returns the exit code. */
  async quit(signal: NodeJS.Signals = 'SIGTERM') {
    const server = this.#server;
    this.#server = null;
    running.delete(this);
    if (server?.kill(signal)) await once(server, 'exit');
    return server?.exitCode;
  }

  async crashAndRestart() {
    await this.quit('SIGKILL');
    await this.start();
  }

  call<Name extends CallName>(name: Name, input: CallInput<Name>) {
    return callEngine(name, input, this.home);
  }

  cli(...args: string[]) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      execFile(process.execPath, [this.entry, ...args], { env: this.env }, (error, stdout, stderr) =>
        resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
  }

  async fix(item: string) {
    return (await this.call('items.fix', { item })).run;
  }

  async run(id: string) {
    return (await this.call('runs.list', {})).find((run) => run.id === id)!;
  }

  /** Waits for the state, and fails at once if the run ends in another. */
  async runReaches(id: string, state: RunRow['state']) {
    const run = await until(`run ${id} to be ${state}`, async () => {
      const now = await this.run(id);
      if (now.state === state || now.endedAt !== null) return now;
      throw new Error(`It is ${now.state}: ${now.why}`);
    });
    if (run.state !== state) throw new Error(`The run is ${run.state}, not ${state}: ${run.why}`);
    return run;
  }

  async item(ref: string) {
    return (await this.call('items.list', {})).find((item) => item.ref === ref);
  }

  itemReaches(ref: string, stage: string) {
    return until(`${ref} to be ${stage}`, async () => {
      const item = await this.item(ref);
      if (item?.stage === stage) return item;
      throw new Error(`It is ${item?.stage}: ${item?.why}`);
    });
  }

  workspace(run: string) {
    return join(this.home, 'workspaces', run);
  }

  /** The agent's TMPDIR, where its script can leave things for the test. */
  scratch(run: string, name: string) {
    return join(this.home, 'runs', run, 'work', 'tmp', name);
  }

  agentWaits(run: string) {
    return until('the agent to wait', () => existsSync(this.scratch(run, 'waiting')));
  }

  release(run: string) {
    writeFileSync(this.scratch(run, 'go'), '');
  }
}
