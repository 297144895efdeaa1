import { and, eq, inArray, isNotNull, or, type SQL } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import { inWords, type Write } from '../contract/intents.ts';
import type { UnsentWrite } from '../contract/outbox.ts';
import { itemRef } from '../contract/references.ts';
import { intentById, updateIntent } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { intents } from '../store/tables/intents.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';

const MOST_SHOWN = 500;

function described(write: Write): string {
  const words = inWords(write).replace(/^./, (first) => first.toUpperCase());
  const own = write.kind === 'open-issue' ? write.title : write.kind === 'comment' ? write.body : null;
  return own === null ? words : `${words}: ${own.slice(0, 200)}`;
}

export function unsentWrites({ db }: Ledger, also?: SQL): UnsentWrite[] {
  const rows = db
    .select({ intent: intents, repo: repos.name, number: items.number })
    .from(intents)
    .innerJoin(repos, eq(repos.id, intents.repoId))
    .leftJoin(items, eq(items.id, intents.itemId))
    .where(
      and(
        inArray(intents.state, ['pending', 'waiting']),
        or(eq(intents.actor, 'owner'), isNotNull(intents.lacks)),
        also,
      ),
    )
    .orderBy(intents.id)
    .limit(MOST_SHOWN)
    .all();
  const lateLanes = new Set(rows.flatMap(({ intent }) => (intent.reason === null ? [] : intent.lane)));
  return rows.map(({ intent: { id, write, reason, lane, createdAt }, repo, number }) => ({
    id,
    createdAt,
    item: number === null ? null : itemRef(repo, number),
    text: described(write),
    reason: reason ?? (lateLanes.has(lane) ? 'Waits for an earlier action on the same item.' : null),
    // One that is not late is being sent at this moment.
    canCancel: lateLanes.has(lane),
  }));
}

export function unsentCalls(ledger: Ledger): HandlersOf<'outbox'> {
  return {
    'outbox.list': () => unsentWrites(ledger),
    'outbox.cancel'({ id }) {
      if (unsentWrites(ledger, eq(intents.id, id)).length === 0)
        throw new SkepError('refused', 'That is no longer waiting to be sent.');
      const intent = intentById(ledger, id);
      const doubt = intent.sentAt === null ? '' : ' An earlier try may have reached the forge.';
      updateIntent(ledger, intent, { state: 'refused', reason: `You cancelled it.${doubt}` });
    },
  };
}

export function unsentViews(ledger: Ledger): Pick<ViewSources, 'outbox'> {
  return {
    outbox: {
      tables: [intents],
      read: () => ({ rows: unsentWrites(ledger).filter(({ reason }) => reason !== null), meta: null }),
    },
  };
}
