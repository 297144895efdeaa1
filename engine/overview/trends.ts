import { and, desc, eq, inArray, lte, max, notInArray, sql } from 'drizzle-orm';
import type { Series, Span, Trends } from '../contract/overview.ts';
import { PILES, type Pile } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { standings } from '../store/tables/items.ts';
import { pileSamples } from '../store/tables/overview.ts';
import { repos } from '../store/tables/repos.ts';
import { chosenRepos, totalsOf } from './totals.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const SPANS: Record<Span, { length: number; step: number }> = {
  day: { length: DAY_MS, step: HOUR_MS / 2 },
  week: { length: 7 * DAY_MS, step: 4 * HOUR_MS },
  month: { length: 30 * DAY_MS, step: 12 * HOUR_MS },
};
const SERIES: Series[] = ['issues', 'pulls', ...PILES];
/** Lets a burst of changes become one sample. */
const SETTLE_MS = 2000;

/** Keeps the last sample of each step that a trend can still show, and one from before the month to start it from. */
function thin({ db }: Ledger, repoId: number, now: number): void {
  const { at } = pileSamples;
  const { day, week, month } = SPANS;
  const ofRepo = eq(pileSamples.repoId, repoId);
  const stepStart = ({ step }: { step: number }): unknown => sql`${at} - ${at} % ${step}`;
  const kept = db
    .select({ at: max(at) })
    .from(pileSamples)
    .where(ofRepo)
    .groupBy(
      sql`case when ${at} > ${now - day.length} then ${stepStart(day)}
        when ${at} > ${now - week.length} then ${stepStart(week)}
        when ${at} > ${now - month.length} then ${stepStart(month)} end`,
    );
  db.delete(pileSamples)
    .where(and(ofRepo, notInArray(at, kept)))
    .run();
}

/** Records the totals of each repository that has been read, if they differ from its last sample. */
export function takeSamples(ledger: Ledger): void {
  const { db, store } = ledger;
  const at = ledger.now();
  const fresh = chosenRepos(ledger).flatMap(({ id: repoId, syncedAt }) => {
    if (syncedAt === null) return [];
    const { issue, pr } = totalsOf(ledger, [repoId]);
    const piles = Object.fromEntries(PILES.map((pile) => [pile, issue.piles[pile] + pr.piles[pile]]));
    const sample = { at, repoId, issues: issue.total, pulls: pr.total, ...(piles as Record<Pile, number>) };
    const last = db
      .select()
      .from(pileSamples)
      .where(eq(pileSamples.repoId, repoId))
      .orderBy(desc(pileSamples.at))
      .limit(1)
      .get();
    return SERIES.every((series) => last?.[series] === sample[series]) ? [] : [sample];
  });
  if (fresh.length === 0) return;
  store.write(() => {
    for (const sample of fresh) {
      const target = [pileSamples.repoId, pileSamples.at];
      db.insert(pileSamples).values(sample).onConflictDoUpdate({ target, set: sample }).run();
      thin(ledger, sample.repoId, at);
    }
  });
}

/** Samples after a change, so an idle Skep sets no timer. */
export function startSampling(ledger: Ledger): () => void {
  let timer: NodeJS.Timeout | undefined;
  let reposRead = 0;
  function sampleSoon(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      try {
        takeSamples(ledger);
      } catch (error) {
        ledger.log.error({ err: error }, 'The totals could not be sampled');
      }
    }, SETTLE_MS);
  }
  // The first read of a repository with nothing open changes no standing.
  function noticeFirstRead(): void {
    const before = reposRead;
    reposRead = chosenRepos(ledger).filter(({ syncedAt }) => syncedAt !== null).length;
    if (reposRead !== before) sampleSoon();
  }
  const endings = [ledger.store.watch([standings], sampleSoon), ledger.store.watch([repos], noticeFirstRead)];
  noticeFirstRead();
  return () => {
    endings.forEach((end) => end());
    clearTimeout(timer);
  };
}

export function trendsOf({ db }: Ledger, repoIds: number[], span: Span, until: number): Trends {
  const { length, step } = SPANS[span];
  const samples = db
    .select()
    .from(pileSamples)
    .where(and(inArray(pileSamples.repoId, repoIds), lte(pileSamples.at, until)))
    .orderBy(desc(pileSamples.at))
    .all();
  const trends: Trends = { issues: [], pulls: [], actionable: [], held: [], blocked: [], outside: [] };
  const latest = new Map<number, Record<Series, number>>();
  for (let time = until - length; time <= until; time += step) {
    while (samples.length > 0 && samples.at(-1)!.at <= time) {
      const sample = samples.pop()!;
      latest.set(sample.repoId, sample);
    }
    const known = [...latest.values()];
    for (const series of SERIES)
      trends[series].push(known.length > 0 ? known.reduce((sum, sample) => sum + sample[series], 0) : null);
  }
  return trends;
}
