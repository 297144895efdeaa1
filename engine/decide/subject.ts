import type { Ledger } from '../ledger/ledger.ts';
import { itemById } from '../ledger/lookup.ts';
import { itemNamed } from '../remotes/find-item.ts';
import { inspectHead } from '../remotes/inspect-head.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Services } from '../services/services.ts';
import { items, standings } from '../store/tables/items.ts';
import type { HandlersOf } from '../views/subject.ts';
import { applyDecision, type Delegated } from './apply.ts';
import { backendToAsk, consult, stopMootConsultations } from './consultations.ts';
import { followEffects } from './effects.ts';
import { weigh } from './preview.ts';
import { rowOf } from './read-case.ts';

export interface DecideNeeds {
  calls(): Delegated;
  /** Throws why this backend cannot start. */
  requireReady(repoId: number, backend: string): Promise<void>;
}

/** A hold or a commit that the last poll missed must not be decided over. */
async function readAfresh(ledger: Ledger, remote: Remote, itemId: number): Promise<void> {
  const { issue, pull } = ledger.facts.factsOf(itemId);
  await Promise.all([issue, pull].filter((entry) => entry !== null).map((entry) => remote.refresh(entry)));
  if (pull) await inspectHead(ledger, remote, pull.id);
}

export function startDecisions(
  { ledger, remotes }: Services,
  needs: DecideNeeds,
): { calls: HandlersOf<'decide'>; close: () => void } {
  const effects = followEffects(ledger);
  const stopWatching = ledger.store.watch([standings, items], () => stopMootConsultations(ledger));

  async function askModel(remote: Remote, itemId: number): Promise<void> {
    const { repoId, backend } = backendToAsk(ledger, itemId);
    const { issue } = ledger.facts.factsOf(itemId);
    await Promise.all([
      needs.requireReady(repoId, backend),
      issue && remote.refreshComments(itemById(ledger, issue.id)),
    ]);
    // Another click may have got here first.
    const { of, decision, preview } = weigh(ledger, itemId);
    if (preview.state === 'unasked' && decision?.move === null) consult(ledger, of, decision.offered!);
  }

  return {
    calls: {
      async 'decide.preview'({ item: ref, ask }) {
        const { item, remote } = await itemNamed(ledger, remotes, ref);
        // With the forge away, what is known will do for a look. Applying it reads again, and must succeed.
        await readAfresh(ledger, remote, item.id).catch(() => {});
        const id = rowOf(ledger, item.id);
        effects.check();
        if (ask && weigh(ledger, id).preview.state === 'unasked') await askModel(remote, id);
        return weigh(ledger, id).preview;
      },

      async 'decide.apply'({ item: ref, token }) {
        const { item, remote } = await itemNamed(ledger, remotes, ref);
        await readAfresh(ledger, remote, item.id);
        effects.check();
        return applyDecision(ledger, { calls: needs.calls(), effects }, rowOf(ledger, item.id), token);
      },
    },
    close() {
      effects.close();
      stopWatching();
    },
  };
}
