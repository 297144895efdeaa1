import { and, count, eq, gt, sql } from 'drizzle-orm';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { mark } from '../ledger/marks.ts';
import type { GovernorState } from '../policy/governor/state.ts';
import { marks } from '../store/tables/governor.ts';
import { intents } from '../store/tables/intents.ts';
import { acceptances, items, standings, type Item } from '../store/tables/items.ts';

const DAY_MS = 24 * 60 * 60_000;

function plain(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Level 6 accepts a few issues a day that agents filed, and only with the very words that they filed. */
export function ownIssueFinder({ db, store }: Ledger): (state: GovernorState) => Item[] {
  const accepted = db
    .select({ total: count() })
    .from(marks)
    .where(gt(marks.selfAcceptedAt, sql.placeholder('since')))
    .prepare();
  const inTriage = db
    .select({ item: items, write: intents.write })
    .from(intents)
    .crossJoin(standings)
    .crossJoin(items)
    .where(
      and(
        eq(intents.actor, 'agent'),
        gt(intents.openedId, 0),
        eq(standings.id, intents.openedId),
        eq(standings.stage, 'triage'),
        eq(items.id, standings.id),
      ),
    )
    .orderBy(intents.openedId)
    .prepare();
  const unedited = store.cached([intents, standings, items], () =>
    inTriage
      .all()
      .filter(
        ({ item, write }) =>
          write.kind === 'open-issue' && plain(write.title + write.body) === plain(item.title + item.body),
      )
      .map(({ item }) => item),
  );

  return ({ repos, settings, now, paused }) => {
    const repoIds = repos.filter((repo) => repo.level === 6 && !repo.paused).map(({ id }) => id);
    const waiting =
      repoIds.length === 0 || paused ? [] : unedited().filter(({ repoId }) => repoIds.includes(repoId));
    if (waiting.length === 0) return [];
    const room = settings.limits.own_issues - accepted.get({ since: now - DAY_MS })!.total;
    return waiting.slice(0, Math.max(room, 0));
  };
}

export function acceptOwnIssue(ledger: Ledger, item: Item): void {
  const version = { digest: item.digest, title: item.title, body: item.body };
  ledger.db
    .insert(acceptances)
    .values({ itemId: item.id, ...version })
    .onConflictDoUpdate({ target: acceptances.itemId, set: version })
    .run();
  mark(ledger, item.id, { selfAcceptedAt: ledger.now() });
  record(ledger, {
    actor: 'skep',
    action: 'item.accepted',
    repoId: item.repoId,
    itemId: item.id,
    text: "Level 6 accepted this agent's issue.",
  });
}
