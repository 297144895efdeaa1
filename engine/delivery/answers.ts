import { eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import { record } from '../ledger/audit.ts';
import { findDelivery } from '../ledger/after-merge.ts';
import { outcomeOf, submit } from '../ledger/intents.ts';
import { findItemByRef, itemById, repoById, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { insertRun } from '../ledger/run-records.ts';
import { pathsNamedIn } from '../policy/leases.ts';
import { isLive, workObstacle } from '../policy/obstacles.ts';
import { deliveries, type Delivery } from '../store/tables/deliveries.ts';
import type { Item } from '../store/tables/items.ts';
import type { Handlers } from '../views/subject.ts';
import { backendOf, type DeliveryServices } from './services.ts';

type Answer = 'verify' | 'dismiss' | 'notComplete' | 'retest';

const SAID = {
  verified: 'Verified that it did the job.',
  dismissed: 'Took it off the list of deliveries.',
  'not-complete': 'Said that it is not complete.',
};

/** What the owner can say about a merged pull request. */
export function answerCalls(services: DeliveryServices): Pick<Handlers, `deliveries.${Answer}`> {
  const { ledger } = services;
  const { db, store } = ledger;

  function named(ref: string): { pull: Item; delivery: Delivery } {
    const pull = findItemByRef(ledger, ref);
    const delivery = pull && findDelivery(ledger, pull.id);
    if (!delivery) throw new SkepError('not-found', `${ref} is not a merged pull request of Skep's.`);
    if (delivery.verdict === 'not-complete')
      throw new SkepError('refused', `You have sent ${ref} back already. Its run is under Runs.`);
    return { pull, delivery };
  }

  function update({ id }: Item, change: Partial<Delivery>): void {
    store.write(() => db.update(deliveries).set(change).where(eq(deliveries.itemId, id)).run());
  }

  function settle(pull: Item, verdict: keyof typeof SAID): void {
    const { repoId, id: itemId, runId } = pull;
    store.write(() => {
      update(pull, { verdict });
      record(ledger, {
        actor: 'owner',
        action: `delivery.${verdict}`,
        repoId,
        itemId,
        runId,
        text: SAID[verdict],
      });
    });
  }

  /** Asked for whatever the stored state says, since the forge may have closed it a moment ago. */
  async function reopen({ repoId, id: itemId, number }: Item): Promise<void> {
    const ask = { repoId, itemId, runId: null, actor: 'owner', authority: 'owner' } as const;
    const { state, reason } = await outcomeOf(ledger, submit(ledger, { ...ask, write: { kind: 'reopen' } }));
    if (state !== 'done')
      throw new SkepError(
        'unavailable',
        `#${number} is not reopened yet, so no run has started. ${reason ?? ''}`.trim(),
      );
  }

  function requireFree(issue: Item): void {
    const facts = ledger.facts.factsOf(issue.id);
    const obstacle =
      facts.run && isLive(facts.run.state) ? `Run ${facts.run.id} already has it.` : workObstacle(facts);
    if (obstacle)
      throw new SkepError('refused', `#${issue.number} is open, but no run has started. ${obstacle}`);
  }

  return {
    'deliveries.verify': ({ item }) => settle(named(item).pull, 'verified'),

    'deliveries.dismiss': ({ item }) => settle(named(item).pull, 'dismissed'),

    'deliveries.retest'({ item }) {
      const { pull } = named(item);
      const repo = repoById(ledger, pull.repoId);
      if (!settingsOfRepo(ledger, repo).e2e)
        throw new SkepError(
          'refused',
          `${repo.name} has no end-to-end command. Set \`e2e\` for it in skep.yaml.`,
        );
      update(pull, { e2e: 'due', e2eSha: null, e2eAt: null, e2eOutput: null });
    },

    async 'deliveries.notComplete'({ item, note }) {
      const { pull, delivery } = named(item);
      const repo = repoById(ledger, pull.repoId);
      const { role, title, task: earlierTask } = runById(ledger, pull.runId!);
      const backend = backendOf(services, repo, role);
      await services.requireReady(repo, backend);
      const issue = delivery.issueId === null ? null : itemById(ledger, delivery.issueId);
      if (issue) await reopen(issue);
      const task = [
        !issue && earlierTask,
        `Pull request #${pull.number} was merged for this, but it is not complete:\n\n${note}`,
        delivery.e2e === 'failed' &&
          `The end-to-end command failed after that merge. Its output ended with:\n\n${delivery.e2eOutput!.replace(/^/gm, '    ')}`,
      ]
        .filter(Boolean)
        .join('\n\n');
      return store.write(() => {
        if (issue) requireFree(issue);
        // Read again, since a second click may have been quicker.
        settle(named(item).pull, 'not-complete');
        const fields = { role, backend, task, title, paths: pathsNamedIn(note), anyway: true };
        return { run: insertRun(ledger, { ...fields, repoId: repo.id, authority: 'owner' }, issue) };
      });
    },
  };
}
