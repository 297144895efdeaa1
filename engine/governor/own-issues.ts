import { and, count, eq, gt } from 'drizzle-orm';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { mark } from '../ledger/marks.ts';
import type { GovernorState } from '../policy/governor/state.ts';
import { marks } from '../store/tables/governor.ts';
import { intents } from '../store/tables/intents.ts';
import { acceptances, items, standings } from '../store/tables/items.ts';

const DAY_MS = 24 * 60 * 60_000;

function plain(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** At level 6, accepts a few issues a day that agents filed, and only with the very words that they filed. */
export function acceptOwnIssues(ledger: Ledger, { repos, settings, now, paused }: GovernorState): void {
  const { db } = ledger;
  const repoIds = repos.filter((repo) => repo.level === 6 && !repo.paused).map(({ id }) => id);
  if (repoIds.length === 0 || paused) return;
  const lately = db
    .select({ total: count() })
    .from(marks)
    .where(gt(marks.selfAcceptedAt, now - DAY_MS))
    .get()!.total;
  const room = settings.limits.own_issues - lately;
  if (room <= 0) return;
  const filed = db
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
    .all()
    .filter(
      ({ item, write }) =>
        repoIds.includes(item.repoId) &&
        write.kind === 'open-issue' &&
        plain(write.title + write.body) === plain(item.title + item.body),
    );
  for (const { item } of filed.slice(0, room)) {
    const version = { digest: item.digest, title: item.title, body: item.body };
    db.insert(acceptances)
      .values({ itemId: item.id, ...version })
      .onConflictDoUpdate({ target: acceptances.itemId, set: version })
      .run();
    mark(ledger, item.id, { selfAcceptedAt: now });
    record(ledger, {
      actor: 'skep',
      action: 'item.accepted',
      repoId: item.repoId,
      itemId: item.id,
      text: "Level 6 accepted this agent's issue.",
    });
  }
}
