import { and, desc, eq, isNull, or } from 'drizzle-orm';
import type { AgentReview } from '../contract/review.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { pulses } from '../store/tables/conversation.ts';
import { agentReviews, findings } from '../store/tables/findings.ts';
import { runs, type Run } from '../store/tables/runs.ts';

/** The model that answered, which need not be the one that was asked for. */
export function modelOf({ db }: Ledger, run: Pick<Run, 'id' | 'model'>): string | null {
  return (
    db.select({ model: pulses.model }).from(pulses).where(eq(pulses.runId, run.id)).get()?.model ?? run.model
  );
}

/** Agents' reviews of one commit, oldest first. Only a run that has ended well has a verdict. */
export function reviewsOf(
  ledger: Ledger,
  head: { itemId: number; origin: string; baseRef: string },
): AgentReview[] {
  const { db } = ledger;
  const { id, priority, title, detail, path, line } = findings;
  const isOfHead = and(
    eq(runs.itemId, head.itemId),
    eq(runs.outcome, 'review'),
    eq(runs.headSha, head.origin),
    eq(runs.baseBranch, head.baseRef),
  );
  const reviewRuns = db.select().from(runs).where(isOfHead).orderBy(runs.createdAt).all();
  return reviewRuns.map((run) => {
    const last =
      run.state === 'done'
        ? db
            .select()
            .from(agentReviews)
            .where(eq(agentReviews.runId, run.id))
            .orderBy(desc(agentReviews.id))
            .get()
        : undefined;
    return {
      run: run.id,
      perspective: run.perspective ?? 'whole',
      backend: run.backend,
      model: modelOf(ledger, run),
      state: run.state,
      verdict: last?.verdict ?? null,
      summary: last?.summary ?? run.why,
      findings: last
        ? db
            .select({ id, priority, title, detail, path, line })
            .from(findings)
            .where(
              and(eq(findings.runId, run.id), or(isNull(findings.reviewId), eq(findings.reviewId, last.id))),
            )
            .orderBy(priority, id)
            .all()
        : [],
      at: last?.at ?? run.createdAt,
    };
  });
}
