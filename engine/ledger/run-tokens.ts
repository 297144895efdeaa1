import { createHash, randomBytes } from 'node:crypto';
import { and, eq, isNull } from 'drizzle-orm';
import { isLive } from '../policy/obstacles.ts';
import { attempts, type Run } from '../store/tables/runs.ts';
import type { Ledger } from './ledger.ts';
import { runById } from './lookup.ts';

function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** Only the hash is stored. */
export function newRunToken(): { token: string; tokenHash: string } {
  const token = randomBytes(24).toString('hex');
  return { token, tokenHash: hashOf(token) };
}

/** The run that a token speaks for, for as long as both the run and the process that was given it last. */
export function runOfToken(ledger: Ledger, token: string): Run | null {
  const current = and(isNull(attempts.endedAt), eq(attempts.tokenHash, hashOf(token)));
  const attempt = ledger.db.select().from(attempts).where(current).get();
  const run = attempt && runById(ledger, attempt.runId);
  return run && isLive(run.state) ? run : null;
}
