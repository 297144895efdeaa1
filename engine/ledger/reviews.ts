import { desc, eq } from 'drizzle-orm';
import type { Finding } from '../contract/runs.ts';
import type { Verdict } from '../contract/tools.ts';
import { agentReviews, findings } from '../store/tables/findings.ts';
import type { Ledger } from './ledger.ts';

type Found = Pick<Finding, 'priority' | 'title' | 'path' | 'line' | 'detail'>;

/** The last review of each of these runs that gave one, its gravest findings first. */
export function reviewsOfRuns(
  { db }: Ledger,
  runIds: string[],
): { id: number; verdict: Verdict; summary: string; findings: Found[] }[] {
  return runIds.flatMap((runId) => {
    const review = db
      .select()
      .from(agentReviews)
      .where(eq(agentReviews.runId, runId))
      .orderBy(desc(agentReviews.id))
      .get();
    if (!review) return [];
    const found = db
      .select()
      .from(findings)
      .where(eq(findings.runId, runId))
      .orderBy(findings.priority, findings.id)
      .all();
    return {
      ...review,
      findings: found.filter(({ reviewId }) => reviewId === null || reviewId === review.id),
    };
  });
}

export function findingsInWords(found: Found[]): string {
  return found
    .map(({ priority, title, path, line, detail }) => {
      const place = path ? ` (${path}${line ? `:${line}` : ''})` : '';
      return `- ${priority} ${title}${place}${detail && `\n${detail.replace(/^/gm, '  ')}`}`;
    })
    .join('\n');
}
