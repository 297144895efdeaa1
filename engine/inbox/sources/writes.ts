import { and, desc, eq, gt, isNull, notExists, or, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/sqlite-core';
import { itemRef } from '../../contract/references.ts';
import { inWords } from '../../contract/intents.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Need } from '../../policy/inbox-entry.ts';
import { intents } from '../../store/tables/intents.ts';
import { items } from '../../store/tables/items.ts';
import { repos } from '../../store/tables/repos.ts';
import { FAILURE_NEWS_MS, type Source } from '../source.ts';

const MOST_READ = 200;

/** Writes that a forge refused, until one like it gets through. A run or a pull request shows its own. */
export function failedWrites({ db, now }: Ledger): Source {
  const later = alias(intents, 'later');
  const madeGood = db
    .select({ id: later.id })
    .from(later)
    .where(
      and(
        gt(later.id, intents.id),
        sql`${later.itemId} is ${intents.itemId} and +${later.repoId} = ${intents.repoId}`,
        sql`+${later.state} = 'done' and ${later.write} ->> 'kind' = ${intents.write} ->> 'kind'`,
      ),
    );
  function find(): Need[] {
    const failed = db
      .select({ intent: intents, repo: repos.name, number: items.number })
      .from(intents)
      .innerJoin(repos, eq(repos.id, intents.repoId))
      .leftJoin(items, eq(items.id, intents.itemId))
      .where(
        and(
          eq(intents.state, 'failed'),
          gt(intents.createdAt, now() - FAILURE_NEWS_MS),
          sql`${intents.write} ->> 'kind' not in ('push', 'open-pull', 'merge', 'update-branch')`,
          or(isNull(items.id), eq(items.state, 'open')),
          notExists(madeGood),
        ),
      )
      .orderBy(desc(intents.id))
      .limit(MOST_READ)
      .all();
    return [...Map.groupBy(failed, ({ intent }) => `${intent.repoId} ${intent.reason}`)].map(
      ([id, alike]) => {
        const { intent, repo, number } = alike[0]!;
        const item = number === null ? null : itemRef(repo, number);
        const more = alike.length > 1 ? `, and ${alike.length - 1} more` : '';
        return {
          id,
          kind: 'incident',
          repoId: intent.repoId,
          cause: 'failed',
          title: `Could not ${inWords(intent.write)}: ${item ?? repo}${more}`,
          why: intent.reason!,
          destination: item ? { item, show: 'text' } : { section: 'inbox', tab: 'incidents' },
        };
      },
    );
  }
  return { tables: [intents], find };
}
