import { ineffectiveDecisions } from '../../ledger/decisions.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { decisions } from '../../store/tables/decisions.ts';
import { intents } from '../../store/tables/intents.ts';
import { standings } from '../../store/tables/items.ts';
import type { Source } from '../source.ts';

export function decisionsWithoutEffect(ledger: Ledger): Source {
  return {
    tables: [decisions, standings, intents],
    find: () =>
      ineffectiveDecisions(ledger).map(({ id, repoId, ref, why }) => ({
        id: String(id),
        kind: 'incident',
        repoId,
        cause: 'ineffective',
        title: `A decision has had no effect: ${ref}`,
        why,
        destination: { item: ref, show: 'text' },
      })),
  };
}
