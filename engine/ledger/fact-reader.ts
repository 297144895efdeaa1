import { and, count, desc, eq, isNull, notExists, sql } from 'drizzle-orm';
import { itemRef } from '../contract/references.ts';
import type { Settings } from '../contract/settings.ts';
import type { Entry, ItemFacts } from '../policy/facts.ts';
import { HOLD_LABEL, isLevelsHold } from '../policy/holds.ts';
import { folded, labelAmong, workRulesOf } from '../policy/work-rules.ts';
import type { Store } from '../store/store.ts';
import { marks } from '../store/tables/governor.ts';
import { intents, type Intent } from '../store/tables/intents.ts';
import { acceptances, closings, items } from '../store/tables/items.ts';
import { opinions } from '../store/tables/merging.ts';
import { repos } from '../store/tables/repos.ts';
import { runs, verifications } from '../store/tables/runs.ts';
import { createLinkReader } from './link-reader.ts';
import { createPullReader } from './pull-reader.ts';
import { RUN_COLUMNS } from './run-columns.ts';

export interface FactReader {
  factsOf(itemId: number): ItemFacts;
  /** The items whose facts include this one. */
  dependentsOf(itemId: number): number[];
}

const MOST_LAPSES = 3;
const id = sql.placeholder('id');
const repoId = sql.placeholder('repoId');
const number = sql.placeholder('number');

/** `merges` are those of the present head since the owner last approved it. */
function failureOf(
  merges: Pick<Intent, 'state' | 'reason' | 'sentAt'>[],
  { state, pull }: Pick<Entry, 'state' | 'pull'>,
): string | null {
  const last = merges.at(-1);
  if (last?.state === 'done' && state === 'open' && !pull?.queued)
    return "The forge's merge queue dropped it.";
  const lapsed = merges.filter((merge) => merge.state === 'refused' && merge.sentAt !== null);
  if (last?.state === 'refused' && lapsed.length >= MOST_LAPSES)
    return 'The forge answers every try with an error, or not at all.';
  return last?.state === 'failed' ? last.reason : null;
}

/** Every write ends in these queries, so they are prepared once. */
export function createFactReader(store: Store, settings: () => Settings): FactReader {
  const { db } = store;
  const { linksOf, linkedFrom } = createLinkReader(store);
  const { headOf, wasApproved, aroundOf, adoptedIn } = createPullReader(store);
  const itemById = db
    .select({
      id: items.id,
      repoId: items.repoId,
      repo: repos.name,
      number: items.number,
      kind: items.kind,
      state: items.state,
      viewer: repos.viewer,
      title: items.title,
      author: items.author,
      authorKind: items.authorKind,
      assignees: items.assignees,
      rules: items.rules,
      createdAt: items.createdAt,
      updatedAt: items.updatedAt,
      pinned: marks.pinned,
      keptBack: marks.keptBack,
      levelHold: marks.levelHold,
      selfAcceptedAt: marks.selfAcceptedAt,
      trouble: marks.trouble,
      trialMerge: marks.trialMerge,
      declined: marks.declined,
      humanNote: marks.humanNote,
      unparkedAt: marks.unparkedAt,
      opinions: opinions.reviews,
      defaultBranch: repos.defaultBranch,
      labels: items.labels,
      authorTrusted: items.authorTrusted,
      digest: items.digest,
      acceptedDigest: acceptances.digest,
      runId: items.runId,
      pull: items.pull,
      checks: items.checks,
      unmergeableSince: items.unmergeableSince,
    })
    .from(items)
    .innerJoin(repos, eq(repos.id, items.repoId))
    .leftJoin(marks, eq(marks.itemId, items.id))
    .leftJoin(opinions, eq(opinions.itemId, items.id))
    .leftJoin(acceptances, eq(acceptances.itemId, items.id))
    .where(eq(items.id, id))
    .prepare();
  const intentsOfItem = db
    .select({
      write: intents.write,
      actor: intents.actor,
      failures: intents.failures,
      createdAt: intents.createdAt,
      sentAt: intents.sentAt,
      state: intents.state,
      reason: intents.reason,
      lacks: intents.lacks,
    })
    .from(intents)
    .where(eq(intents.itemId, id))
    .orderBy(intents.id)
    .prepare();
  const runById = db.select(RUN_COLUMNS).from(runs).where(eq(runs.id, id)).prepare();
  const latestRun = db
    .select(RUN_COLUMNS)
    .from(runs)
    .where(eq(runs.itemId, id))
    // A retried run can be older than one that has ended since.
    .orderBy(sql`${runs.endedAt} is not null`, desc(runs.endedAt))
    .prepare();
  const failedRuns = db
    .select({ total: count() })
    .from(runs)
    .where(
      and(
        eq(runs.itemId, id),
        sql`+${runs.state} = 'failed'`,
        sql`+${runs.endedAt} > ${sql.placeholder('since')}`,
      ),
    )
    .prepare();
  const ownPulls = db
    .select({ id: items.id })
    .from(runs)
    .innerJoin(items, and(eq(items.runId, runs.id), eq(items.state, 'open')))
    .where(eq(runs.itemId, id))
    .orderBy(desc(items.id))
    .prepare();
  const rivalPulls = db
    .select({ number: items.number, trusted: items.authorTrusted })
    .from(closings)
    .innerJoin(items, eq(items.id, closings.itemId))
    .where(
      and(
        eq(closings.repoId, repoId),
        eq(closings.issueNumber, number),
        eq(items.state, 'open'),
        isNull(items.runId),
        // One that the owner has adopted is carried on by the issue's own run.
        notExists(
          db
            .select({ id: runs.id })
            .from(runs)
            .where(and(eq(runs.itemId, id), eq(runs.adopts, items.id))),
        ),
      ),
    )
    .prepare();
  const issuesClosedBy = db
    .select({ id: items.id })
    .from(closings)
    .innerJoin(items, and(eq(items.repoId, closings.repoId), eq(items.number, closings.issueNumber)))
    .where(eq(closings.itemId, id))
    .prepare();
  const issueOfPull = db
    .select({ id: runs.itemId })
    .from(items)
    .innerJoin(runs, eq(runs.id, items.runId))
    .where(eq(items.id, id))
    .prepare();
  const lastVerification = db
    .select({ result: verifications.result })
    .from(verifications)
    .where(and(eq(verifications.runId, id), eq(verifications.sha, sql.placeholder('sha'))))
    .orderBy(desc(verifications.id))
    .prepare();

  function entryOf(itemId: number): Entry &
    Pick<ItemFacts, 'work' | 'viewer' | 'defaultBranch'> & {
      repo: string;
      repoId: number;
      runId: string | null;
      unparkedAt: number | null;
    } {
    const row = itemById.get({ id: itemId })!;
    const work = workRulesOf(settings(), row.repo);
    // What Skep's agents wrote gains nothing from the name that it was posted under.
    const allowListed = row.authorKind !== 'skep' && work.trustedAuthors.includes(folded(row.author));
    const asked = intentsOfItem.all({ id: itemId });
    // A label that is there although Skep's own write has failed may be a person's.
    const hold = asked.find(isLevelsHold);
    const isOnItsWay =
      hold?.state === 'pending' && (hold.failures === 0 || !labelAmong(row.labels, [HOLD_LABEL]));
    const head = headOf(itemId, row.pull, work);
    const merges = asked.filter(
      ({ write, createdAt }) =>
        write.kind === 'merge' && write.headSha === row.pull?.headSha && createdAt >= (head?.approvedAt ?? 0),
    );
    return {
      ...row,
      head,
      mayBeApproved: !head && row.pull !== null && wasApproved(itemId),
      opinions: row.opinions ?? [],
      selfAccepted: row.selfAcceptedAt !== null,
      pinned: row.pinned ?? false,
      keptBack: row.keptBack ?? false,
      declined: row.declined ?? false,
      levelHold: row.levelHold === true && (hold?.state === 'done' || isOnItsWay),
      work,
      authorTrusted: row.authorTrusted || allowListed,
      ref: itemRef(row.repo, row.number),
      own: row.runId !== null,
      outgoing: asked.filter(({ state }) => state === 'pending' || state === 'waiting'),
      mergeFailure: failureOf(merges, row),
    };
  }

  function factsOf(itemId: number): ItemFacts {
    const item = entryOf(itemId);
    const ownPull = item.kind === 'issue' ? ownPulls.get({ id: itemId }) : undefined;
    const pull = item.kind === 'pr' ? item : ownPull ? entryOf(ownPull.id) : null;
    const run =
      (pull ? pull.runId && runById.get({ id: pull.runId }) : latestRun.get({ id: itemId })) || null;
    const issue = item.kind === 'issue' ? item : run?.itemId ? entryOf(run.itemId) : null;
    const verification = run?.pushedSha
      ? lastVerification.get({ id: run.id, sha: run.pushedSha })
      : undefined;
    const rivals = issue ? rivalPulls.all({ id: issue.id, repoId: issue.repoId, number: issue.number }) : [];
    return {
      item,
      issue,
      pull,
      hasNewerPull:
        item.kind === 'pr' && issue !== null && (ownPulls.get({ id: issue.id })?.id ?? 0) > item.id,
      run,
      failures: run && issue ? failedRuns.get({ id: issue.id, since: issue.unparkedAt ?? -1 })!.total : 0,
      verified: verification?.result ?? null,
      rivals,
      ...aroundOf(pull),
      defaultBranch: item.defaultBranch,
      work: item.work,
      viewer: item.viewer,
      ...linksOf(issue ?? item),
    };
  }

  function dependentsOf(itemId: number): number[] {
    const siblings = ownPulls.all({ id: issueOfPull.get({ id: itemId })?.id ?? itemId });
    const rows = [
      ...siblings,
      ...[issuesClosedBy, issueOfPull].flatMap((query) => query.all({ id: itemId })),
    ];
    return [...rows.flatMap((row) => row.id ?? []), ...linkedFrom(itemId), ...adoptedIn(itemId)];
  }

  return { factsOf, dependentsOf };
}
