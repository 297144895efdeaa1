import { and, desc, eq, sql } from 'drizzle-orm';
import type { Evidence, PullDetail } from '../contract/review.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRun, itemById, verificationOf } from '../ledger/lookup.ts';
import { isByOwner } from '../policy/obstacles.ts';
import type { Item } from '../store/tables/items.ts';
import { heads, trials, type Head } from '../store/tables/merging.ts';
import { verifications } from '../store/tables/runs.ts';
import { modelOf, reviewsOf } from './agent-reviews.ts';

function verificationsOf({ db }: Ledger, pull: Item, head: Head): Evidence['verifications'] {
  const alone = db
    .select({ result: verifications.result, command: verifications.command, at: verifications.at })
    .from(verifications)
    .where(and(eq(verifications.runId, pull.runId ?? ''), eq(verifications.sha, head.sha)))
    .all();
  const carriesIt = sql`exists (select 1 from json_each(${trials.cars})
    where value ->> 'sha' = ${head.sha} and value ->> 'number' = ${pull.number})`;
  const inTrains = db
    .select({ passed: trials.passed, command: trials.command, cars: trials.cars, at: trials.at })
    .from(trials)
    .where(and(eq(trials.repoId, pull.repoId), carriesIt))
    .all();
  return [
    ...alone.map((one) => ({ ...one, where: 'alone' as const, with: [] })),
    ...inTrains.map(({ passed, cars, ...one }) => ({
      ...one,
      result: passed ? ('passed' as const) : ('failed' as const),
      where: 'train' as const,
      with: cars.map(({ number }) => number).filter((number) => number !== pull.number),
    })),
  ].toSorted((a, b) => a.at - b.at);
}

/** Anyone with write access can push to Skep's branch, so a run is named only for a commit that it is known to have made. */
function writerOf(ledger: Ledger, pull: Item, head: Head): Evidence['writer'] {
  const run = pull.runId ? findRun(ledger, pull.runId) : undefined;
  const nobody = { run: null, role: null, backend: null, model: null };
  if (!run) return { name: pull.author, ...nobody };
  const isItsOwn = run.pushedSha === head.origin || verificationOf(ledger, run.id, head.origin) !== null;
  if (!isItsOwn) return { name: 'Someone other than its agent', ...nobody };
  const name = run.adopts === null ? 'Skep' : "Skep, on top of a contributor's commits";
  return { name, run: run.id, role: run.role, backend: run.backend, model: modelOf(ledger, run) };
}

/** The record of every commit of a pull request that the sentinel has read. */
export function pullDetail(ledger: Ledger, pullId: number): PullDetail {
  const pull = itemById(ledger, pullId);
  const facts = ledger.facts.factsOf(pullId);
  const present = pull.pull?.headSha ?? '';
  const rows = ledger.db
    .select()
    .from(heads)
    .where(eq(heads.itemId, pullId))
    // A branch can be pushed back to an earlier commit.
    .orderBy(desc(eq(heads.sha, present)), desc(heads.at), desc(sql`rowid`))
    .all();
  const seen = rows.filter(({ seenAt }) => seenAt !== null).toSorted((a, b) => b.seenAt! - a.seenAt!)[0];
  return {
    heads: rows.map((head) => ({
      sha: head.sha,
      at: head.at,
      follows: head.origin === head.sha ? null : head.origin,
      writer: writerOf(ledger, pull, head),
      alerts: head.alerts,
      alertsAreNotes: isByOwner(facts, facts.item),
      isVersionBump: head.isBump,
      reviews: reviewsOf(ledger, head),
      opinions:
        head.sha === present && head.mergedAt === null
          ? facts.item.opinions.map(({ author, verdict }) => ({ author, verdict }))
          : head.opinions,
      checks: head.sha === present && head.mergedAt === null ? pull.checks : head.checks,
      verifications: verificationsOf(ledger, pull, head),
      acceptedAt: head.acceptedAt,
      clearedAt: head.clearedAt,
      approvedAt: head.approvedAt,
      wouldHold: head.wouldHold,
      merged: head.mergedAt ? { by: head.mergedBy ?? 'forge', at: head.mergedAt } : null,
    })),
    lastSeen: seen && seen.sha !== present ? seen.sha : null,
    adoptedBy: ledger.facts.factsOf(pull.id).adopter?.run ?? null,
    rounds: { used: facts.run?.repairs ?? 0, most: facts.work.review.rounds },
  };
}
