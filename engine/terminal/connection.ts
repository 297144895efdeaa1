import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { Installation } from '../config/installation.ts';
import { SkepError } from '../contract/errors.ts';
import { baseEnvironment } from '../sandbox/environment.ts';
import { TAG_VARIABLE } from './process-tree.ts';
import type { EngineEvents, SupervisorCalls, SupervisorSetup } from './protocol.ts';

const HEARTBEAT_MS = 5_000;
/** Counted in beats, not by the clock, so that a laptop's sleep is not taken for a hang. */
const MISSED_BEATS_LIMIT = 6;
/** Output is garbage at once, and by default V8 lets tens of megabytes of it gather. */
const HEAP_FLAGS = ['--max-semi-space-size=2', '--expose-gc'];

export interface Connection {
  calls: BirpcReturn<SupervisorCalls, EngineEvents>;
  /** Settles, with the cause, when the supervisor has exited. */
  ended: Promise<string>;
  /** Makes the supervisor end everything and exit. */
  disconnect(): void;
}

export function startSupervisor(
  installation: Installation,
  setup: SupervisorSetup,
  events: EngineEvents,
): Connection {
  // srt puts placeholder files in its own working folder and sockets in TMPDIR, whose path must be short.
  const scratch = mkdtempSync(join(tmpdir(), 'skep-'));
  const cwd = join(scratch, 'empty');
  mkdirSync(cwd);
  const child = spawn(
    installation.runtime,
    [...HEAP_FLAGS, installation.supervisorScript, JSON.stringify(setup)],
    {
      cwd,
      env: {
        ...baseEnvironment(process.env),
        HOME: process.env.HOME,
        NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
        TMPDIR: scratch,
        ELECTRON_RUN_AS_NODE: '1',
        [TAG_VARIABLE]: setup.tag,
      },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      // A signal to the engine's process group must leave the supervisor to clear up.
      detached: process.platform !== 'win32',
      windowsHide: true,
    },
  );
  let errors = '';
  child.stderr?.on('data', (chunk) => (errors = (errors + String(chunk)).slice(-2_000)));

  const calls = createBirpc<SupervisorCalls, EngineEvents>(events, {
    // A failed send means that the supervisor is gone, which `ended` reports.
    post: (message: object) => child.send?.(message, () => {}),
    on: (receive) => child.on('message', receive),
    eventNames: [
      'write',
      'setRepoHosts',
      'kill',
      'announce',
      'attach',
      'type',
      'resize',
      'acknowledge',
      'detach',
    ],
    timeout: -1,
  });

  let missedBeats = 0;
  const heartbeat = setInterval(() => {
    if (++missedBeats > MISSED_BEATS_LIMIT) child.kill('SIGKILL');
    calls.ping().then(
      () => (missedBeats = 0),
      () => {},
    );
  }, HEARTBEAT_MS).unref();

  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
  }).then((how) => {
    clearInterval(heartbeat);
    const cause = `Skep's process supervisor stopped (${how}). It starts again when needed. ${errors}`.trim();
    calls.$close(new SkepError('unavailable', cause));
    rm(scratch, { recursive: true, force: true }).catch(() => {});
    return cause;
  });

  return { calls, ended, disconnect: () => void (child.connected && child.disconnect()) };
}
