import prettyMs from 'pretty-ms';
import type { Exit, ProcessSpec, TerminalProcess } from '../terminal/processes.ts';
import type { RunSpace, Seat } from './run-space.ts';
import { startFolder } from './workdir.ts';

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

export async function exitWithin(running: TerminalProcess, limitMs: number): Promise<Exit> {
  let overdue = false;
  const timer = setTimeout(() => {
    overdue = true;
    void running.kill();
  }, limitMs);
  const exit = await running.exited;
  clearTimeout(timer);
  return overdue
    ? { code: exit.code || 1, tail: `${exit.tail}\nSkep stopped it after ${prettyMs(limitMs)}.` }
    : exit;
}
