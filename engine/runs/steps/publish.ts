import type { Write } from '../../contract/intents.ts';
import type { Concern } from '../../contract/runs.ts';
import { pushedPaths } from '../../git/pushed-paths.ts';
import { asksYes } from '../../ledger/approvals.ts';
import { intentById, submit } from '../../ledger/intents.ts';
import { pullsOfRun } from '../../ledger/lookup.ts';
import { intents, type Intent } from '../../store/tables/intents.ts';
import type { Item } from '../../store/tables/items.ts';
import { concernInWords } from '../prompt.ts';
import { pullText } from '../pull-text.ts';
import type { RunContext } from '../run-context.ts';

function hasEndedBadly({ state }: Intent): boolean {
  return state === 'refused' || state === 'failed';
}

/** The intent and the run's note of it are one transaction, so a restart finds it rather than asking again. */
function submitOnce(context: RunContext, write: Write): Intent {
  const { ledger } = context;
  const { intentId, authority, repoId, itemId, id: runId } = context.run;
  const earlier = intentId === null ? null : intentById(ledger, intentId);
  if (earlier && !hasEndedBadly(earlier)) return earlier;
  return ledger.store.write(() => {
    const intent = submit(ledger, { write, actor: 'skep', authority, repoId, itemId, runId });
    context.update({ intentId: intent.id });
    return intent;
  });
}

function whyItAsks([first, ...others]: Concern[]): string {
  if (!first) return 'Your rules ask for your yes.';
  return `${concernInWords(first)}${others.length > 0 ? ` And ${others.length} more.` : ''}`;
}

/** Sees a write through the outbox. False if the run has ended or now waits for the owner instead. */
async function publish(context: RunContext, write: Write, doing: string): Promise<boolean> {
  const { ledger, signal } = context;
  const { id } = submitOnce(context, write);
  for (let intent = intentById(ledger, id); intent.state !== 'done'; intent = intentById(ledger, id)) {
    if (hasEndedBadly(intent)) {
      const isRework = write.kind === 'push' && context.run.pushedSha !== null;
      context.end(
        intent.state === 'refused' ? 'stopped' : 'failed',
        `${isRework ? 'Its new commits were not pushed.' : 'No pull request was opened.'} ${intent.reason}`,
        // Another try at the issue would pay for the work again, and meet the same refusal by the forge.
        { final: intent.state === 'failed' },
      );
      return false;
    }
    if (asksYes(ledger, id)) {
      context.waitForOwner('approval', `Not pushed yet. ${whyItAsks(context.run.concerns)}`);
      return false;
    }
    context.narrate(intent.state === 'waiting' || intent.failures > 0 ? `Waiting. ${intent.reason}` : doing);
    await ledger.store.changed([intents], signal);
    signal.throwIfAborted();
  }
  return true;
}

export async function push(context: RunContext): Promise<void> {
  const { branch, baseSha, pushedSha, headSha, concerns } = context.run;
  // Whether or not a rule names a path now: one may by the time that the push is made.
  const paths = await pushedPaths(context.space.mirror, { baseSha: baseSha!, pushedSha, headSha: headSha! });
  const write: Write = { kind: 'push', branch, sha: headSha!, concerns, ...(paths && { paths }) };
  if (await publish(context, write, 'Pushing.')) {
    context.update({ pushedSha: headSha, step: 'open', intentId: null });
  }
}

export async function openPull(context: RunContext): Promise<void> {
  const { id, branch, baseBranch } = context.run;
  const opened = (): Item | undefined =>
    pullsOfRun(context.ledger, id).findLast(({ pull }) => pull?.headRef === branch);
  const write: Write = { kind: 'open-pull', head: branch, base: baseBranch!, ...(await pullText(context)) };
  // A request that was on its way when the run was stopped may have opened it already.
  const alreadyOpen = context.run.intentId === null && opened()?.state === 'open' && opened();
  // Otherwise the owner would be offered the commit before this one until the next poll.
  if (alreadyOpen) await context.untilAborted(context.remote.refresh(alreadyOpen).catch(() => {}));
  if (alreadyOpen || (await publish(context, write, 'Opening the pull request.'))) {
    const pull = opened();
    const news = pull ? `Opened pull request #${pull.number}.` : 'Opened a pull request.';
    context.ledger.store.write(() => {
      if (alreadyOpen) context.update({ reworks: context.run.reworks + 1 });
      context.end('done', alreadyOpen ? `Pull request #${alreadyOpen.number} is up to date.` : news, {
        step: 'finished',
      });
    });
  }
}
