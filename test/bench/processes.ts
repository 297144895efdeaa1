import { readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import pidtree from 'pidtree';

/** The unit of the times in /proc, on every Linux that Electron runs on. */
const TICKS_PER_SECOND = 100;

/** Sums over the app's own processes: those that run its executable. Agents and their sandboxes are apart. */
async function sumOverApp(root: number, read: (pid: number) => number): Promise<number> {
  if (process.platform !== 'linux') return NaN;
  const executable = readlinkSync(`/proc/${root}/exe`);
  let sum = 0;
  for (const pid of await pidtree(root, { root: true })) {
    try {
      if (readlinkSync(`/proc/${pid}/exe`) === executable) sum += read(pid);
    } catch (error) {
      if (!['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code!)) throw error;
    }
  }
  return sum;
}

/** Proportional set size, in which a page that processes share counts once. */
export function memoryMegabytes(root: number): Promise<number> {
  return sumOverApp(
    root,
    (pid) => Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))![1]) / 1024,
  );
}

/** As a percentage of one core. */
export async function cpuPercent(root: number, seconds: number): Promise<number> {
  const ticks = () =>
    sumOverApp(root, (pid) => {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
      // User and system time, of the process and of its children that have ended.
      return fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
    });
  const before = await ticks();
  await delay(seconds * 1_000);
  return (100 * ((await ticks()) - before)) / TICKS_PER_SECOND / seconds;
}
