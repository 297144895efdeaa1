import prettyMs from 'pretty-ms';
import type { Exit, ProcessSpec, TerminalProcess } from '../terminal/processes.ts';
import type { RunSpace, Seat } from './run-space.ts';
import { startFolder } from './workdir.ts';

const TICK_MS = 1_000;

/** How a repository's set-up or verify command is started. */
export async function commandSpec(
  space: RunSpace,
  seat: Seat,
  command: string,
  workdir: string | undefined,
): Promise<ProcessSpec> {
  const shell = process.platform === 'win32' ? ['cmd.exe', '/d', '/s', '/c'] : ['sh', '-c'];
  // In a terminal, test runners would otherwise stay open to watch for changes.
  const spec = await space.spec(seat, [...shell, command], { env: { CI: 'true', PAGER: 'cat' } });
  return { ...spec, cwd: await startFolder(seat.checkout, workdir) };
}

/** The time is counted in ticks, because on some systems one long timer would run on through a sleep. */
export async function exitWithin(running: TerminalProcess, limitMs: number): Promise<Exit> {
  let spentMs = 0;
  const timer = setInterval(() => {
    spentMs += TICK_MS;
    if (spentMs < limitMs) return;
    clearInterval(timer);
    void running.kill();
  }, TICK_MS);
  const exit = await running.exited;
  clearInterval(timer);
  return spentMs >= limitMs
    ? { code: exit.code || 1, tail: `${exit.tail}\nSkep stopped it after ${prettyMs(limitMs)}.` }
    : exit;
}
