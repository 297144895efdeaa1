import { and, desc, eq, gt, isNull } from 'drizzle-orm';
import { ASKS_YES_ALONE } from '../../ledger/approvals.ts';
import { inWords } from '../../contract/intents.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { waitOfRun } from '../../policy/inbox-entry.ts';
import { pulses } from '../../store/tables/conversation.ts';
import { intents } from '../../store/tables/intents.ts';
import { repos } from '../../store/tables/repos.ts';
import { runs } from '../../store/tables/runs.ts';
import { FAILURE_NEWS_MS, type Source } from '../source.ts';

const MOST_FAILURES_READ = 200;

/** A run with an item is entered as that item. */
export function waitingTasks({ db }: Ledger): Source {
  return {
    tables: [runs],
    find: () =>
      db
        .select({
          id: runs.id,
          repoId: runs.repoId,
          repo: repos.name,
          why: runs.why,
          waitsFor: runs.waitsFor,
        })
        .from(runs)
        .innerJoin(repos, eq(repos.id, runs.repoId))
        .where(and(eq(runs.state, 'needs-you'), isNull(runs.itemId)))
        .all()
        .map(({ id, repoId, repo, why, waitsFor }) => ({
          ...waitOfRun(id, waitsFor ?? 'answer'),
          id,
          repoId,
          runId: id,
          cause: why,
          title: `Needs you: ${repo}`,
          why,
        })),
  };
}

/** Tasks and surveys that failed for one reason are one incident, which shows the latest of them. */
export function failedTasks({ db, now }: Ledger): Source {
  return {
    tables: [runs],
    find() {
      const failed = db
        .select({ id: runs.id, repoId: runs.repoId, repo: repos.name, why: runs.why })
        .from(runs)
        .innerJoin(repos, eq(repos.id, runs.repoId))
        .where(and(eq(runs.state, 'failed'), gt(runs.endedAt, now() - FAILURE_NEWS_MS), isNull(runs.itemId)))
        .orderBy(desc(runs.endedAt))
        .limit(MOST_FAILURES_READ)
        .all();
      return [...Map.groupBy(failed, ({ repoId, why }) => `${repoId} ${why}`)].map(([id, alike]) => {
        const { id: run, repoId, repo, why } = alike[0]!;
        return {
          id,
          kind: 'incident',
          repoId,
          runId: run,
          cause: 'failed',
          title: alike.length > 1 ? `${alike.length} runs failed: ${repo}` : `Failed: ${repo}`,
          why,
          destination: { run, show: 'chat' },
        };
      });
    },
  };
}

export function stalls({ db }: Ledger): Source {
  return {
    tables: [runs, pulses],
    find: () =>
      db
        .select({ id: runs.id, repoId: runs.repoId, title: runs.title, tool: pulses.tool })
        .from(runs)
        .innerJoin(pulses, eq(pulses.runId, runs.id))
        .where(and(eq(runs.state, 'working'), eq(pulses.stalled, true)))
        .all()
        .map(({ id, repoId, title, tool }) => ({
          id,
          kind: 'incident',
          repoId,
          runId: id,
          cause: 'stalled',
          title: `Stalled: ${title}`,
          why: tool ? `No news from ${tool}` : 'The agent has gone quiet. The run carries on.',
          destination: { run: id, show: 'terminal' },
        })),
  };
}

/** One entry for each run, however many of its writes come to wait. */
export function waitingWrites({ db }: Ledger): Source {
  return {
    tables: [intents],
    find() {
      const asking = db
        .select({ write: intents.write, runId: intents.runId, repoId: intents.repoId, repo: repos.name })
        .from(intents)
        .innerJoin(repos, eq(repos.id, intents.repoId))
        .where(ASKS_YES_ALONE)
        .orderBy(intents.id)
        .all();
      return [...Map.groupBy(asking, ({ runId, repo }) => runId ?? repo)].map(([id, [first, ...others]]) => ({
        id,
        kind: 'approval',
        repoId: first!.repoId,
        cause: 'asks',
        title: `Needs your yes: ${first!.repo}`,
        why: `Skep waits to ${inWords(first!.write)}${others.length > 0 ? `, and ${others.length} more` : ''}.`,
        destination: { section: 'inbox', tab: 'approvals' },
      }));
    },
  };
}
