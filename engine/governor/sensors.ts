import { statfs } from 'node:fs/promises';
import { availableParallelism, cpus, freemem, loadavg, networkInterfaces } from 'node:os';
import { round, withTimeout } from 'es-toolkit';

const MB = 2 ** 20;
const PATIENCE_MS = 5_000;

/** A reading that fails or hangs is unknown. */
function orUnknown<Value>(read: () => Promise<Value>): Promise<Value | null> {
  return withTimeout(read, PATIENCE_MS).catch(() => null);
}

let cores: number | undefined;

/** Windows keeps no load average. */
export function loadPerCore(): number | null {
  // The load is the whole computer's, whatever share of its cores this process may use.
  cores ??= cpus().length || availableParallelism();
  return process.platform === 'win32' ? null : round(loadavg()[0]! / cores, 2);
}

/** Node counts the cache that the system would give up, except on macOS, where little is ever free. */
export function availableMemoryMb(): Promise<number | null> {
  return orUnknown(async () => {
    if (process.platform !== 'darwin') return Math.floor(freemem() / MB) || null;
    const { mem } = await import('systeminformation/mem');
    const { available, reclaimable, active } = await mem();
    // Where it could not ask the system, the library gives the free memory and no breakdown.
    return reclaimable && active ? Math.floor(available / MB) : null;
  });
}

export function freeDiskMb(folder: string): Promise<number | null> {
  return orUnknown(async () => {
    const { bavail, blocks, bsize } = await statfs(folder);
    // Some network file systems report no size at all.
    return blocks > 0 ? Math.floor((bavail * bsize) / MB) : null;
  });
}

export interface Battery {
  /** Null where there is no battery. */
  percent: number | null;
  discharging: boolean;
}

export function readBattery(): Promise<Battery | null> {
  return orUnknown(async () => {
    const { battery } = await import('systeminformation/battery');
    const [first] = await battery();
    if (!first) return { percent: null, discharging: false };
    // The library gives 0 for a level that it could not read.
    return { percent: Math.round(first.percent ?? 0) || null, discharging: first.acConnected === false };
  });
}

/** Whether any interface has an address that could lead off this computer. Nothing is sent to find out. */
export function hasNetwork(): boolean {
  try {
    return Object.values(networkInterfaces())
      .flatMap((addresses) => addresses ?? [])
      .some(({ internal, address }) => !internal && !/^(fe80:|169\.254\.)/i.test(address));
  } catch {
    return true;
  }
}
