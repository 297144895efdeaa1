import { and, count, desc, eq, gt, inArray, isNull, or, sql, type SQL } from 'drizzle-orm';
import { alias } from 'drizzle-orm/sqlite-core';
import { DELIVERY_DAYS, type DeliveryRow } from '../contract/deliveries.ts';
import { itemRef } from '../contract/references.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { deliveries } from '../store/tables/deliveries.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { ViewSources } from '../views/subject.ts';

const DAY_MS = 24 * 60 * 60_000;
const issues = alias(items, 'issues');
const wentWrong = inArray(deliveries.e2e, ['failed', 'not-run']);
const inActiveRepo = and(eq(repos.id, items.repoId), eq(repos.active, true));

export function deliveriesView({ db, now }: Ledger): Pick<ViewSources, 'deliveries'> {
  function total(where: SQL | undefined): number {
    return db
      .select({ total: count() })
      .from(deliveries)
      .innerJoin(items, eq(items.id, deliveries.itemId))
      .innerJoin(repos, inActiveRepo)
      .where(where)
      .get()!.total;
  }

  return {
    deliveries: {
      tables: [deliveries, repos],
      read({ offset, limit }) {
        const isRecent = gt(deliveries.mergedAt, now() - DELIVERY_DAYS * DAY_MS);
        const listed = and(isNull(deliveries.verdict), or(isRecent, wentWrong));
        const rows = db
          .select({
            delivery: deliveries,
            repo: repos.name,
            number: items.number,
            title: items.title,
            run: items.runId,
            issue: issues.number,
          })
          .from(deliveries)
          .innerJoin(items, eq(items.id, deliveries.itemId))
          .innerJoin(repos, inActiveRepo)
          .leftJoin(issues, eq(issues.id, deliveries.issueId))
          .where(listed)
          .orderBy(desc(sql`coalesce(${wentWrong}, 0)`), desc(deliveries.mergedAt), desc(deliveries.itemId))
          .limit(limit)
          .offset(offset)
          .all()
          .map(({ delivery, repo, number, title, run, issue }): DeliveryRow => ({
            id: itemRef(repo, number),
            title,
            issue: issue === null ? null : itemRef(repo, issue),
            run: run!,
            mergedAt: delivery.mergedAt,
            remaining: delivery.remaining,
            e2e: delivery.e2e && { state: delivery.e2e, sha: delivery.e2eSha, output: delivery.e2eOutput },
          }));
        return { rows, meta: { total: total(listed), failed: total(and(listed, wentWrong)) } };
      },
    },
  };
}
