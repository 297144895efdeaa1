import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SkepError } from '../../contract/errors.ts';
import type { ExecResult } from '../protocol.ts';
import { endCommand, type Command } from './command.ts';

const OUTPUT_LIMIT = 32 * 1024 * 1024;
/** How long the pipes may stay open after the exit, held by a process that could not be found. */
const DRAIN_MS = 1_000;
const KILLED = 137;

export function runPiped(
  command: Command,
  timeoutMs: number,
): { result: Promise<ExecResult>; kill(): Promise<unknown> } {
  const child = spawn(command.file, command.args, {
    cwd: command.cwd,
    env: command.env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let stopped: { reason: string; done: Promise<void> } | undefined;

  function stop(reason: string): void {
    if (child.pid) stopped ??= { reason, done: endCommand(command, child.pid, false) };
  }

  function collect(stream: Readable): () => string {
    let text = '';
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      if (text.length < OUTPUT_LIMIT) text += chunk;
      else stop('it printed more than 32 MB');
    });
    return () => text;
  }

  async function finish(): Promise<ExecResult> {
    const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
    const closed = new Promise((resolve) => child.once('close', resolve));
    const timer = setTimeout(
      () => stop(`it took more than ${timeoutMs / 1000} s`),
      Math.min(timeoutMs, 2 ** 31 - 1),
    );
    try {
      await once(child, 'exit');
      clearTimeout(timer);
      if (!command.isInBubblewrap) await endCommand(command, child.pid!, true);
      await Promise.race([closed, sleep(DRAIN_MS)]);
      await stopped?.done;
      const code = child.exitCode ?? 128 + constants.signals[child.signalCode!];
      if (!stopped) return { code, stdout: stdout(), stderr: stderr() };
      return {
        code: code || KILLED,
        stdout: stdout(),
        stderr: `${stderr()}\nStopped because ${stopped.reason}.`,
      };
    } catch (error) {
      throw new SkepError('unavailable', `Cannot run ${command.file}: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
      child.stdout.destroy();
      child.stderr.destroy();
      command.release();
    }
  }

  const result = finish();
  return {
    result,
    kill() {
      stop('Skep ended it');
      return result;
    },
  };
}
