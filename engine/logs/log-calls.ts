import { eq } from 'drizzle-orm';
import { fromReply, SkepError } from '../contract/errors.ts';
import { ROUND_NAMES } from '../contract/logs.ts';
import { findRun } from '../ledger/lookup.ts';
import { recordRunAside } from '../ledger/run-records.ts';
import type { ReaderThread } from '../services/reader-thread.ts';
import type { Services } from '../services/services.ts';
import { attempts } from '../store/tables/runs.ts';
import { logParts } from '../terminal/log-format.ts';
import type { HandlersOf } from '../views/subject.ts';
import type { LogSource, ReaderCalls } from './reader-calls.ts';

export function logCalls(services: Services, thread: ReaderThread<ReaderCalls>): HandlersOf<'logs'> {
  const { ledger, home } = services;

  async function sourceOf(run: string): Promise<LogSource> {
    if (!findRun(ledger, run)) throw new SkepError('not-found', `There is no run ${run}.`);
    return { parts: logParts(home.terminals, run), secrets: await services.knownSecrets() };
  }

  function attemptsOf(run: string): (typeof attempts.$inferSelect)[] {
    return ledger.db.select().from(attempts).where(eq(attempts.runId, run)).all();
  }

  return {
    async 'logs.read'({ run, page }) {
      const source = await sourceOf(run);
      const read = await thread.use((reader) => reader.read(source, page));
      const byMarker = new Map(attemptsOf(run).map((attempt) => [attempt.marker, attempt]));
      const rounds = read.rounds.map(({ marker, ...pages }) => {
        const { kind = null, startedAt = null, exitCode = null } = byMarker.get(marker) ?? {};
        return { kind, startedAt, exitCode, ...pages };
      });
      return { ...read, rounds };
    },

    async 'logs.find'({ run, query, from, backwards }) {
      const source = await sourceOf(run);
      return { page: await thread.use((reader) => reader.find(source, query, from, backwards)) };
    },

    async 'logs.export'({ run, path }) {
      const source = await sourceOf(run);
      const titles = Object.fromEntries(
        attemptsOf(run).map(({ marker, kind, startedAt }) => [
          marker,
          `${ROUND_NAMES[kind]}, ${new Date(startedAt).toISOString()}`,
        ]),
      );
      fromReply(await thread.use((reader) => reader.export(source, path, titles)));
      const event = { actor: 'owner', action: 'exported', text: 'Exported its log.' } as const;
      recordRunAside(ledger, findRun(ledger, run)!, event);
    },
  };
}
