import { SkepError } from '../contract/errors.ts';
import type { Directed } from '../contract/items.ts';
import { record } from '../ledger/audit.ts';
import { outcomeOf } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { mark, unpark } from '../ledger/marks.ts';
import { directionObstacle, queueObstacle } from '../policy/decisions.ts';
import type { ItemFacts } from '../policy/facts.ts';
import { markedEntries, NEEDS_HUMAN_LABEL, needsHumanLabels } from '../policy/needs-human.ts';
import { isLive, waitingWorkflows } from '../policy/obstacles.ts';
import { itemNamed } from '../remotes/find-item.ts';
import { inspectedPull, pinnedPull } from '../remotes/find-pull.ts';
import type { Remotes } from '../remotes/remotes.ts';
import type { Intent } from '../store/tables/intents.ts';
import { directions, type Item } from '../store/tables/items.ts';
import type { Handlers } from '../views/subject.ts';
import { closeItem } from './close.ts';
import { labelAsKnown, ownerAsks, submitForOwner } from './owner-writes.ts';
import { reevaluate } from './reevaluate.ts';

type Decision = `items.${'close' | 'direct' | 'needsHuman' | 'reevaluate' | 'approveWorkflows'}`;

/** The calls of other subjects by which words reach a run. */
export type WaysToAgent = Pick<Handlers, 'runs.send' | 'pulls.repair'>;

function refuse(obstacle: string | null): void {
  if (obstacle) throw new SkepError('refused', obstacle);
}

export function decisionCalls(
  ledger: Ledger,
  remotes: Remotes,
  ways: () => WaysToAgent,
): Pick<Handlers, Decision> {
  const named = (ref: string): ReturnType<typeof itemNamed> => itemNamed(ledger, remotes, ref);

  function askToUnmark({ id, repoId }: Item): Intent[] {
    return markedEntries(ledger.facts.factsOf(id)).flatMap((entry) =>
      needsHumanLabels(entry).map((label) =>
        submitForOwner(ledger, repoId, entry.id, { kind: 'remove-label', label }),
      ),
    );
  }

  function outcomesOf(sent: Intent[]): Promise<Intent[]> {
    return Promise.all(sent.map((intent) => outcomeOf(ledger, intent)));
  }

  async function tell({ run, pull }: ItemFacts, text: string): Promise<Directed> {
    if (run && isLive(run.state)) {
      await ways()['runs.send']({ run: run.id, text, lines: [] });
      return { reaches: 'run', run: run.id };
    }
    if (!pull?.pull) return { reaches: 'next-run', run: null };
    const repair = await ways()['pulls.repair']({ item: pull.ref, headSha: pull.pull.headSha, note: text });
    return { reaches: 'repair', run: repair.run };
  }

  return {
    'items.close': (asked) => closeItem(ledger, remotes, asked),

    async 'items.direct'({ item: ref, text }) {
      const { item } = await named(ref);
      const { id: itemId, repoId } = item;
      const facts = ledger.facts.factsOf(itemId);
      refuse(directionObstacle(facts));
      const directed = await tell(facts, text);
      const unmarking = ledger.store.write(() => {
        // Also what a run has heard is kept, for the run that takes over if that one fails.
        const kept = facts.issue && { itemId: facts.issue.id, runId: directed.run, at: ledger.now(), text };
        if (kept) ledger.db.insert(directions).values(kept).run();
        unpark(ledger, itemId);
        const said = `Gave direction: ${text.slice(0, 300)}`;
        record(ledger, { actor: 'owner', action: 'item.directed', repoId, itemId, text: said });
        return askToUnmark(item);
      });
      // The words have arrived either way. A label that stays shows on the row, and in its history.
      await outcomesOf(unmarking).catch(() => {});
      return directed;
    },

    async 'items.needsHuman'({ item: ref, on, note }) {
      const { item } = await named(ref);
      const { id, repoId, number, state } = item;
      if (!on) return void (await outcomesOf(ledger.store.write(() => askToUnmark(item))));
      refuse(state === 'open' ? queueObstacle(ledger.facts.factsOf(id)) : `#${number} is ${state}.`);
      mark(ledger, id, { humanNote: note || null });
      await ownerAsks(ledger, repoId, id, {
        kind: 'add-label',
        label: labelAsKnown(ledger, item, NEEDS_HUMAN_LABEL),
      });
    },

    async 'items.reevaluate'({ item: ref }) {
      const { item, remote } = await named(ref);
      return reevaluate(ledger, remote, item);
    },

    async 'items.approveWorkflows'({ item: ref, headSha }) {
      const { id, remote } = await inspectedPull(ledger, remotes, ref);
      const { pull } = pinnedPull(ledger, id, headSha);
      refuse(
        waitingWorkflows(pull).length > 0 ? null : `#${pull.number} has no workflow that waits for you.`,
      );
      await ownerAsks(ledger, remote.repoId, id, { kind: 'approve-workflows', headSha });
    },
  };
}
