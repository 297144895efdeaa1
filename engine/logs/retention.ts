import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ledger } from '../ledger/ledger.ts';
import { findRun } from '../ledger/lookup.ts';
import { recordRunAside } from '../ledger/run-records.ts';
import { startSweeps, SWEEP_EVERY_MS } from '../ledger/sweeps.ts';
import { logParts, terminalOfPart } from '../terminal/log-format.ts';

const DAY_MS = 86_400_000;

interface StoredLog {
  terminal: string;
  bytes: number;
  writtenAt: number;
}

async function storedLogs(folder: string): Promise<StoredLog[]> {
  const logs = new Map<string, StoredLog>();
  for (const name of await readdir(folder).catch(() => [])) {
    const terminal = terminalOfPart(name);
    const part = await stat(join(folder, name)).catch(() => null);
    if (!terminal || !part) continue;
    const { bytes = 0, writtenAt = 0 } = logs.get(terminal) ?? {};
    logs.set(terminal, { terminal, bytes: bytes + part.size, writtenAt: Math.max(writtenAt, part.mtimeMs) });
  }
  return [...logs.values()].sort((a, b) => a.writtenAt - b.writtenAt);
}

/** A sign-in or a trial has no run to say that it is over, so its log is left for a while. */
function isInUse(ledger: Ledger, { terminal, writtenAt }: StoredLog): boolean {
  const run = findRun(ledger, terminal);
  return run ? run.endedAt === null : ledger.now() - writtenAt < SWEEP_EVERY_MS;
}

async function sweep(ledger: Ledger, folder: string, signal: AbortSignal): Promise<void> {
  const logs = await storedLogs(folder);
  let total = logs.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const log of logs) {
    // Settings that could not be read must not be replaced by defaults that keep less.
    if (signal.aborted || !ledger.settings.loaded) return;
    const { keep_days, keep_mb } = ledger.settings.current.logs;
    if (total <= keep_mb * 2 ** 20 && ledger.now() - log.writtenAt <= keep_days * DAY_MS) return;
    if (isInUse(ledger, log)) continue;
    await Promise.all(logParts(folder, log.terminal).map((part) => rm(part, { force: true })));
    total -= log.bytes;
    const run = findRun(ledger, log.terminal);
    const limit = ledger.now() - log.writtenAt > keep_days * DAY_MS ? `${keep_days} days` : `${keep_mb} MB`;
    const text = `Removed its terminal log, because Skep keeps ${limit} of logs.`;
    if (run && !signal.aborted) recordRunAside(ledger, run, { action: 'log-removed', text });
  }
}

/** Removes the oldest logs. */
export function startRetention(ledger: Ledger, folder: string): () => void {
  return startSweeps(ledger, 'logs', (signal) => sweep(ledger, folder, signal));
}
