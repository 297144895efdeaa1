import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses, startTimeOf, type ProcessRow } from './process-table.ts';
import type { ProcessIdentity } from './processes.ts';

/** Holds the caller's marker, which it knows before the start and after a restart. */
export const MARKER_VARIABLE = 'SKEP_MARKER';
/** Holds `<home>/<supervisor>/<process>/`, so that a prefix selects one tree, one supervisor's, or all. */
export const TAG_VARIABLE = 'SKEP_TREE';

const GRACE_MS = 2_000;
/** A process stuck in the kernel outlives SIGKILL, and must not hold up its run for ever. */
const GIVE_UP_MS = 5_000;
const LOOK_EVERY_MS = 25;

export type Selector = (row: ProcessRow) => boolean;

export function tagged(prefix: string): Selector {
  return (row) => row.environment.some((entry) => entry.startsWith(`${TAG_VARIABLE}=${prefix}`));
}

export function identified({ marker, pid, startTime }: ProcessIdentity): Selector {
  return (row) =>
    (row.pid === pid && row.startTime === startTime) ||
    (marker !== '' && row.environment.includes(markerEntry(marker)));
}

/** Encoded, because `ps` separates entries with spaces. */
export function markerValue(marker: string): string {
  return encodeURIComponent(marker);
}

function markerEntry(marker: string): string {
  return `${MARKER_VARIABLE}=${markerValue(marker)}`;
}

/** False when there is nothing there to signal. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

function withDescendants(table: ProcessRow[], isRoot: Selector): ProcessRow[] {
  const others = table.filter((row) => row.pid !== process.pid);
  const found = new Set(others.filter(isRoot));
  for (const { pid } of found) {
    for (const row of others) if (row.parent === pid || row.session === pid) found.add(row);
  }
  return [...found];
}

/**
 * Ends the selected processes and all below them: SIGTERM for those that `isAsked` picks, then SIGKILL for all.
 * Windows has no table to select from; see `endWindowsTree`.
 */
export async function endTrees(isRoot: Selector, isAsked: Selector = () => true): Promise<void> {
  if (process.platform === 'win32') return;
  // Once seen, a process stays ours even when the death of its parent cuts it from the tree.
  const seen = new Set<string>();
  const key = (row: ProcessRow): string => `${row.pid}@${row.startTime}`;
  const began = performance.now();
  for (;;) {
    const alive = withDescendants(await listProcesses(), (row) => isRoot(row) || seen.has(key(row)));
    if (alive.length === 0) return;
    const elapsed = performance.now() - began;
    const isForced = elapsed > GRACE_MS || !alive.some(isAsked);
    for (const row of alive) {
      if (isForced) signal(row.pid, 'SIGKILL');
      else if (!seen.has(key(row)) && isAsked(row)) signal(row.pid, 'SIGTERM');
      seen.add(key(row));
    }
    if (elapsed > GIVE_UP_MS) return;
    await sleep(LOOK_EVERY_MS);
  }
}

export function endWindowsTree(pid: number): Promise<void> {
  return new Promise((resolve) => {
    execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => resolve());
  });
}

/** Ends processes whose supervisor is gone. An id counts only with its start time, since ids are reused. */
export async function endOrphans(identities: ProcessIdentity[], isAlsoOurs: Selector): Promise<void> {
  if (process.platform !== 'win32') {
    const selectors = [...identities.map(identified), isAlsoOurs];
    return endTrees((row) => selectors.some((selects) => selects(row)));
  }
  for (const { pid, startTime } of identities) {
    if (pid && startTime && (await startTimeOf(pid)) === startTime) await endWindowsTree(pid);
  }
}
