import { randomBytes, randomUUID } from 'node:crypto';
import { SkepError } from '../contract/errors.ts';
import type { Actor } from '../contract/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { recordRunEvent } from '../ledger/run-records.ts';
import { startObstacle } from '../policy/eligibility.ts';
import { isLive } from '../policy/obstacles.ts';
import { runs } from '../store/tables/runs.ts';
import { removeFolder } from '../workspaces/folders.ts';
import { attachmentFolder, storeAttachments, type Upload } from './attachments.ts';
import { lastRunOf } from './recipes/history.ts';
import type { RunServices } from './services.ts';
import type { Work } from './work.ts';

/** Why this run, or a new one, may not take the item. */
export function claimObstacle(
  ledger: Ledger,
  claimant: { id?: string; itemId: number | null; anyway: boolean },
): string | null {
  if (claimant.itemId === null) return null;
  const facts = ledger.facts.factsOf(claimant.itemId);
  const holder = facts.run && isLive(facts.run.state) ? facts.run.id : null;
  if (holder !== null && holder !== claimant.id) return `Run ${holder} already has ${facts.item.ref}.`;
  const hasItsOwnPull = facts.pull && facts.run?.id === claimant.id;
  return hasItsOwnPull ? null : startObstacle(facts, claimant.anyway);
}

/** Storing the run is the claim. */
export async function claim(
  { ledger, home }: RunServices,
  { repo, issue, recipe, request, ...agent }: Work,
  {
    anyway = false,
    uploads = [],
    actor = 'owner',
  }: { anyway?: boolean; uploads?: Upload[]; actor?: Actor } = {},
): Promise<string> {
  const id = randomBytes(5).toString('hex');
  const since = recipe && lastRunOf(ledger, repo.id, recipe.id, ['done'])?.baseSha;
  const task =
    [recipe?.task, since && `This was last done at commit ${since}.`, request].filter(Boolean).join('\n\n') ||
    null;
  if (!issue && !task) throw new SkepError('invalid', 'Describe the task.');
  const attachments = await storeAttachments(home, id, uploads);
  const itemId = issue?.id ?? null;
  const obstacle = claimObstacle(ledger, { itemId, anyway });
  if (obstacle) {
    await removeFolder(attachmentFolder(home, id));
    throw new SkepError('refused', obstacle);
  }
  ledger.store.write(() => {
    const run = ledger.db
      .insert(runs)
      .values({
        ...agent,
        id,
        itemId,
        anyway,
        task,
        attachments,
        title: issue?.title ?? recipe?.title ?? task!.split(/\r?\n/)[0]!.slice(0, 120),
        branch: `skep/${issue?.number ?? 'task'}-${id}`,
        recipe: recipe?.id,
        outcome: recipe?.outcome,
        repoId: repo.id,
        authority: 'owner',
        state: 'queued',
        step: 'prepare',
        why: 'Starting.',
        sessionId: randomUUID(),
        createdAt: ledger.now(),
      })
      .returning()
      .get();
    recordRunEvent(ledger, run, { actor, action: 'claimed', text: `Started run ${id}.` });
  });
  return id;
}
