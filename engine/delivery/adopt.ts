import { eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { CheckedInput } from '../contract/index.ts';
import { FALLBACK_ROLE } from '../contract/levels.ts';
import { record } from '../ledger/audit.ts';
import { updateHead } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem, itemById, repoById } from '../ledger/lookup.ts';
import { insertRun } from '../ledger/run-records.ts';
import { alertObstacle, isLive, trustObstacle, workObstacle } from '../policy/obstacles.ts';
import { strangerObstacle } from '../policy/reviews.ts';
import { itemNamed } from '../remotes/find-item.ts';
import { closings, type Item } from '../store/tables/items.ts';
import { backendOf, type DeliveryServices } from './services.ts';

function adoptionObstacle(ledger: Ledger, itemId: number, headSha: string): string | null {
  const facts = ledger.facts.factsOf(itemId);
  const { item, work } = facts;
  if (!item.pull) return `#${item.number} is an issue, not a pull request.`;
  if (item.own) return `#${item.number} is Skep's own. Send it back to its run instead.`;
  if (item.state !== 'open') return `#${item.number} is ${item.state}.`;
  if (item.pull.headSha !== headSha)
    return `#${item.number} has new commits since you saw it. Look at it again.`;
  const earlier = ledger.facts.factsOf(itemId).adopter?.run;
  return earlier
    ? `Run ${earlier} has adopted #${item.number} already.`
    : (strangerObstacle(item, work) ?? alertObstacle(facts));
}

/** The issue that it says it closes, if an agent may have that but for this pull request. */
function issueBehind(ledger: Ledger, pull: Item): Item | null {
  // An outsider may have named another since the owner read it.
  if (trustObstacle(ledger.facts.factsOf(pull.id).item)) return null;
  const named = ledger.db.select().from(closings).where(eq(closings.itemId, pull.id)).all();
  const isFree = (issue: Item): boolean => {
    const facts = ledger.facts.factsOf(issue.id);
    const rivals = facts.rivals.filter(({ number }) => number !== pull.number);
    return !(facts.run && isLive(facts.run.state)) && workObstacle({ ...facts, rivals }) === null;
  };
  return (
    named.flatMap(({ issueNumber }) => findItem(ledger, pull.repoId, issueNumber) ?? []).find(isFree) ?? null
  );
}

/** Accepting an outsider's commit is not accepting their title and description, so those are left out. */
function briefFor(
  ledger: Ledger,
  pull: Item,
  headSha: string,
  note: string | undefined,
): { title: string; task: string } {
  const isTrusted = ledger.facts.factsOf(pull.id).item.authorTrusted;
  const task = [
    `Finish pull request #${pull.number}, which a contributor began. Their commits, up to ${headSha}, are on your branch. Keep them exactly as they are, with no amending, squashing or rebasing, and add yours on top. If nothing is missing, add nothing.`,
    isTrusted && `They described it so:\n\n${pull.title}\n\n${pull.body}`.trim(),
    note && `The maintainer says:\n\n${note}`,
  ];
  return {
    title: isTrusted ? pull.title : `Finish pull request #${pull.number}`,
    task: task.filter(Boolean).join('\n\n'),
  };
}

/** Starts a run from a person's commits. Nothing is written to their branch or their pull request. */
export async function adopt(
  services: DeliveryServices,
  { item: ref, headSha, note }: CheckedInput<'deliveries.adopt'>,
): Promise<{ run: string }> {
  const { ledger, remotes } = services;
  const { item, remote } = await itemNamed(ledger, remotes, ref);
  const adoptable = (): Item => {
    const obstacle = adoptionObstacle(ledger, item.id, headSha);
    if (obstacle) throw new SkepError('refused', obstacle);
    return itemById(ledger, item.id);
  };
  await remote.refresh(item);
  const baseBranch = adoptable().pull!.baseRef;
  const repo = repoById(ledger, item.repoId);
  const backend = backendOf(services, repo, FALLBACK_ROLE);
  await services.requireReady(repo, backend);
  if (!(await remote.mirror.has(headSha))) await remote.forge.fetchPull(item.number);
  const tip = await remote.forge.fetchBranch(baseBranch);
  const baseSha = await remote.mirror.mergeBase(tip, await remote.mirror.commit(headSha));
  if (baseSha === null)
    throw new SkepError('refused', `#${item.number} shares no history with ${baseBranch}.`);
  if (baseSha === headSha)
    throw new SkepError('refused', `${baseBranch} has all the commits of #${item.number}.`);

  return ledger.store.write(() => {
    const pull = adoptable();
    const run = insertRun(
      ledger,
      {
        ...briefFor(ledger, pull, headSha, note),
        repoId: repo.id,
        role: FALLBACK_ROLE,
        backend,
        authority: 'owner',
        anyway: true,
        baseBranch,
        baseSha,
        headSha,
        adopts: pull.id,
        adoptedSha: headSha,
      },
      issueBehind(ledger, pull),
    );
    // Or the train would take it as it is, should this run end with nothing.
    updateHead(ledger, pull.id, headSha, { approvedAt: null });
    const text = `Adopted ${headSha.slice(0, 8)}, in run ${run}.`;
    record(ledger, { actor: 'owner', action: 'pull.adopted', repoId: repo.id, itemId: pull.id, text });
    return { run };
  });
}
