import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** macOS does not tell, so there it is the group. */
  session: number;
  /** Only good for comparing with another reading. */
  startTime: string;
  /** `NAME=value` entries as they were at its start. Empty for another user's process. */
  environment: string[];
}

const run = promisify(execFile);

async function readProc(pid: number): Promise<ProcessRow | null> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => null);
  if (!stat) return null;
  // The name before these fields is in brackets and may hold anything.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const isZombie = fields[0] === 'Z' && fields[17] === '1';
  if (isZombie) return null;
  const environment = await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '');
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    startTime: fields[19]!,
    environment: environment.split('\0'),
  };
}

async function readPs(selection: string[]): Promise<ProcessRow[]> {
  const { stdout } = await run(
    '/bin/ps',
    [...selection, '-Eww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='],
    {
      env: { LC_ALL: 'C', TZ: 'UTC' },
      maxBuffer: Infinity,
    },
  ).catch(() => ({ stdout: '' }));
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...rest] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: Number(group),
      startTime: rest.slice(0, 5).join(' '),
      environment: rest.slice(5),
    };
  });
}

/** Every live process, on Linux and macOS. */
export async function listProcesses(): Promise<ProcessRow[]> {
  if (process.platform !== 'linux') return readPs(['-A']);
  const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
  return (await Promise.all(pids.map(readProc))).filter((row) => row !== null);
}

export async function startTimeOf(pid: number): Promise<string | null> {
  if (process.platform === 'linux') return (await readProc(pid))?.startTime ?? null;
  if (process.platform !== 'win32') return (await readPs(['-p', String(pid)]))[0]?.startTime ?? null;
  const query = `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`;
  return run('powershell', ['-NoProfile', '-Command', query], { windowsHide: true }).then(
    ({ stdout }) => stdout.trim() || null,
    () => null,
  );
}
