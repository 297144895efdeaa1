import { and, eq, inArray, isNull } from 'drizzle-orm';
import type { Ledger } from '../ledger/ledger.ts';
import { deliveries } from '../store/tables/deliveries.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { Need } from './need.ts';

/** One notice for each end-to-end test that went wrong, however many merges it covered. */
export function failedTests({ db }: Ledger): Need[] {
  const rows = db
    .select({ repo: repos.name, number: items.number, state: deliveries.e2e, at: deliveries.e2eAt })
    .from(deliveries)
    .innerJoin(items, eq(items.id, deliveries.itemId))
    .innerJoin(repos, and(eq(repos.id, items.repoId), eq(repos.active, true)))
    .where(and(inArray(deliveries.e2e, ['failed', 'not-run']), isNull(deliveries.verdict)))
    .orderBy(items.number)
    .all();
  return [...Map.groupBy(rows, ({ repo, at }) => `e2e ${repo} ${at}`)].map(([subject, batch]) => {
    const { repo, state } = batch[0]!;
    return {
      subject,
      cause: state!,
      title: `End-to-end test ${state === 'failed' ? 'failed' : 'could not be run'}: ${repo}`,
      body: `After the merge of ${new Intl.ListFormat('en-GB').format(batch.map(({ number }) => `#${number}`))}.`,
      destination: { section: 'review', tab: 'delivered' },
    };
  });
}
