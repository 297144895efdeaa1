import type { Intent } from '../store/tables/intents.ts';
import { clearanceOf } from '../policy/clearance.ts';
import { checksThatRan } from '../policy/obstacles.ts';
import { findBase, updateBase, updateHead } from './heads.ts';
import type { Ledger } from './ledger.ts';

/** Stored before a merge is sent, since its reply may never come: on whose word it goes, and what the base was. */
export function noteLanding(
  ledger: Ledger,
  { write, actor, authority, repoId, itemId }: Intent,
  tree: string | null,
): void {
  if (write.kind !== 'merge') return;
  const facts = ledger.facts.factsOf(itemId!);
  const { sha, checks, failing, landing, stopped } = findBase(ledger, repoId, write.baseRef)!;
  const clearance = clearanceOf(facts, ledger.now());
  updateHead(ledger, itemId!, write.headSha, {
    mergedBy: actor === 'owner' ? 'owner' : authority === 'owner' ? 'approval' : 'level',
    wouldHold: actor !== 'owner' && clearance.is === 'cleared' ? clearance.wouldHold : [],
  });
  // What is merged while the train stands still is meant to mend the base, so a revert must not undo it.
  if (stopped) return;
  const start = landing ?? {
    before: sha,
    failing,
    expects: checksThatRan(checks),
    pulls: [],
    byTrain: false,
  };
  const pulls = [...new Set([...start.pulls, facts.item.number])];
  updateBase(ledger, repoId, write.baseRef, {
    landing: {
      ...start,
      pulls,
      tree,
      byTrain: start.byTrain || actor !== 'owner',
      after: null,
      at: ledger.now(),
    },
  });
}
