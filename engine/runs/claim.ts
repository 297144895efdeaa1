import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { mark } from '../ledger/marks.ts';
import { insertRun, lastRunOf, newRunId } from '../ledger/run-records.ts';
import { startObstacle } from '../policy/eligibility.ts';
import { pathsNamedIn } from '../policy/leases.ts';
import { isLive } from '../policy/obstacles.ts';
import { reviewRunObstacle } from '../policy/reviews.ts';
import type { Run } from '../store/tables/runs.ts';
import { removeFolder } from '../workspaces/folders.ts';
import { attachmentFolder, storeAttachments, type Upload } from './attachments.ts';
import type { RunServices } from './services.ts';
import type { Work } from './work.ts';

/** Why this run, or a new one, may not take the item. */
export function claimObstacle(
  ledger: Ledger,
  claimant: Pick<Run, 'itemId' | 'anyway'> & Partial<Run>,
): string | null {
  if (claimant.itemId === null) return null;
  const facts = ledger.facts.factsOf(claimant.itemId);
  if (claimant.outcome === 'review') {
    const isTaken = facts.reviews.some(({ run }) => run.id !== claimant.id && isLive(run.state));
    return reviewRunObstacle(facts, claimant as Run) ?? (isTaken ? 'It is being reviewed.' : null);
  }
  const holder = facts.run && isLive(facts.run.state) ? facts.run.id : null;
  if (holder !== null && holder !== claimant.id) return `Run ${holder} already has ${facts.item.ref}.`;
  const hasItsOwnPull = facts.pull && facts.run?.id === claimant.id;
  return hasItsOwnPull ? null : startObstacle(facts, claimant.anyway);
}

/** For work that the owner asked for, by a click or a schedule. */
export async function claim(
  { ledger, home }: RunServices,
  { repo, issue, recipe, request, ...agent }: Work,
  {
    anyway = false,
    uploads = [],
    startReason,
  }: { anyway?: boolean; uploads?: Upload[]; startReason?: string } = {},
): Promise<string> {
  const id = newRunId();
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
  const title = issue?.title ?? recipe?.title ?? task!.split(/\r?\n/)[0]!.slice(0, 120);
  const paths = pathsNamedIn([issue?.title, issue?.body, request].join('\n'));
  const fields = {
    id,
    anyway,
    task,
    attachments,
    title,
    paths,
    recipe: recipe?.id,
    outcome: recipe?.outcome,
    startReason,
  };
  if (issue && ledger.facts.factsOf(issue.id).item.declined) mark(ledger, issue.id, { declined: false });
  return insertRun(ledger, { ...agent, ...fields, repoId: repo.id, authority: 'owner' }, issue);
}
