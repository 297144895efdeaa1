import { SkepError } from '../contract/errors.ts';
import type { CheckedInput } from '../contract/index.ts';
import type { RunActionId } from '../contract/runs.ts';
import { readDiff } from '../git/diff.ts';
import { intentById, updateIntent } from '../ledger/intents.ts';
import { repoById, runById } from '../ledger/lookup.ts';
import { addMessage } from '../ledger/messages.ts';
import { endRun, updateRun } from '../ledger/run-records.ts';
import { isLive } from '../policy/obstacles.ts';
import { runActions } from '../policy/run-actions.ts';
import type { Run, RunChange } from '../store/tables/runs.ts';
import type { Handlers } from '../views/subject.ts';
import { Checkout } from '../workspaces/checkout.ts';
import { Preview } from '../workspaces/preview.ts';
import { checkAttachments } from './attachments.ts';
import { claim, claimObstacle } from './claim.ts';
import { removeWorkspace } from './clean-up.ts';
import { openSpace } from './open-space.ts';
import { backendToResume, preflight, requireReady } from './preflight.ts';
import { ownerNote } from './prompt.ts';
import { addFollowUp } from './queue.ts';
import { recipeSkip } from './recipes/history.ts';
import { backToAgent, byOwner, QUEUED, requireClaim } from './reopen.ts';
import { runDetail, runRows } from './run-rows.ts';
import type { Scheduler } from './scheduler.ts';
import type { RunServices } from './services.ts';
import { isUnshipped, shipment, shipObstacle, unshippedView } from './unshipped.ts';
import { resolveWork } from './work.ts';

type RunCall =
  | 'list'
  | 'show'
  | 'preflight'
  | 'start'
  | 'stop'
  | 'restart'
  | 'retry'
  | 'approve'
  | 'diff'
  | 'discard'
  | 'unshipped'
  | 'ship';

const PREVIEW_TIMEOUT_MS = 60_000;

/** The repository's conventions may have changed since the commits were collected, often because their push failed. */
function recollect({ step, workspace }: Run): RunChange {
  return (step === 'verify' || step === 'push') && workspace !== 'none'
    ? { step: 'collect', intentId: null }
    : {};
}

/** A run whose work is discarded is left with the commit that it was given, if it was given one. */
function afresh({ outcome, headSha, adoptedSha }: Run): RunChange {
  return {
    headSha: outcome === 'review' ? headSha : adoptedSha,
    readyMade: false,
    concerns: [],
    intentId: null,
    followUps: [],
    followUpsHeard: 0,
    description: null,
  };
}

export function runCalls(
  services: RunServices,
  scheduler: Scheduler,
): Pick<Handlers, `runs.${RunCall}` | 'items.fix'> {
  const { ledger, remotes } = services;

  function runThatAllows(id: string, action: RunActionId, otherwise: string): Run {
    const run = runById(ledger, id);
    if (runActions(run).some((allowed) => allowed.id === action)) return run;
    if (action === 'retry' && run.outcome === 'review' && run.state === 'done') return run;
    if (action === 'discard' && isUnshipped(ledger, id)) return run;
    throw new SkepError('refused', `Run ${id} ${otherwise}; it is ${run.state}.`);
  }

  /** The governor was quicker. The click still counts, so the run no longer waits as unattended work does. */
  function takeOverRunOf(issueId: number): string | null {
    const { run } = ledger.facts.factsOf(issueId);
    if (run?.authority !== 'level' || !isLive(run.state)) return null;
    const text = 'Asked for the run that Skep had begun.';
    return updateRun(ledger, run.id, { authority: 'owner' }, { actor: 'owner', action: 'adopted', text }).id;
  }

  async function start({
    anyway,
    attachments,
    ...asked
  }: CheckedInput<'runs.start'>): Promise<{ run: string }> {
    const uploads = await checkAttachments(attachments);
    const work = await resolveWork(services, asked);
    const { repo, issue, recipe } = work;
    const addsNothing = !asked.task && !asked.role && !asked.backend && !asked.model && uploads.length === 0;
    const takeOver = (): string | null => (issue && addsNothing ? takeOverRunOf(issue.id) : null);
    const begun = takeOver();
    if (begun) return { run: begun };
    // A refusal should not rest on old news.
    if (issue && claimObstacle(ledger, { itemId: issue.id, anyway }))
      await Promise.all([remotes.of(repo).sync(), remotes.of(repo).refresh(issue)]);
    await requireReady(services, repo, work.backend);
    const skip = recipe && !anyway && (await recipeSkip(services, repo, recipe.id));
    if (skip) throw new SkepError('refused', `Not started. ${skip}`);
    // The governor may have got there during any of the waits above, or in the claim's own.
    const run = await claim(services, work, { anyway, uploads }).catch(
      (error: Error) => takeOver() ?? Promise.reject(error),
    );
    return { run };
  }

  /** Until a change is collected, it is whatever the workspace holds. */
  async function latestCommit(run: Run): Promise<string | null> {
    if (run.workspace === 'none' || run.turns === 0 || (run.step !== 'agent' && run.step !== 'collect'))
      return run.headSha;
    const space = await openSpace(services, run);
    const workspace = new Checkout(
      space,
      space.work,
      services.processes,
      AbortSignal.timeout(PREVIEW_TIMEOUT_MS),
    );
    return new Preview(space, workspace).snapshot(run.baseSha!, `refs/previews/${run.id}`);
  }

  return {
    'runs.list': () => runRows(services),

    'runs.show': ({ run }) => runDetail(services, runById(ledger, run).id)!,

    'items.fix': ({ item, anyway }) => start({ item, anyway, attachments: [] }),

    'runs.start': start,

    'runs.preflight': async (asked) => preflight(services, await resolveWork(services, asked)),

    'runs.stop'({ run: id }) {
      runThatAllows(id, 'stop', 'has already ended');
      endRun(ledger, id, 'stopped', 'Stopped by you.', { actor: 'owner', change: { final: true } });
      scheduler.abort(id);
      void services.shells.close(id);
    },

    'runs.restart'({ run: id }) {
      const run = runById(ledger, id);
      if (!isLive(run.state) || run.step !== 'agent')
        throw new SkepError('refused', `Run ${id} has no agent at work to restart.`);
      updateRun(ledger, id, QUEUED, { actor: 'owner', action: 'restarted', text: 'Restarted the agent.' });
      scheduler.abort(id);
    },

    async 'runs.retry'({ run: id, note }) {
      const allowed = (): Run => runThatAllows(id, 'retry', 'cannot be retried');
      const backend = await backendToResume(services, allowed());
      await scheduler.afterChore(id, () => {
        const run = allowed();
        const text = note?.trim();
        const isForAgent = text || run.waitsFor === 'approval' || run.outcome === 'review';
        const back = isForAgent ? backToAgent(ledger, run) : recollect(run);
        requireClaim(ledger, run, back);
        ledger.store.write(() => {
          const event = { actor: 'owner', action: 'retried', text: 'Sent the run back to work.' } as const;
          updateRun(
            ledger,
            id,
            { ...byOwner(ledger, run, backend), ...back, verifyRetries: 0, blocker: null },
            event,
          );
          if (text && run.blocker) addFollowUp(ledger, id, ownerNote(text, run.blocker));
          if (text) addMessage(ledger, id, { kind: 'owner', state: run.blocker ? 'done' : 'queued', text });
        });
        scheduler.abort(id);
      });
    },

    'runs.approve'({ run: id, headSha }) {
      const run = runThatAllows(id, 'review', 'is not waiting for approval');
      if (run.headSha !== headSha)
        throw new SkepError('refused', 'The run has a newer commit than the one you saw.');
      const text = `Let ${headSha.slice(0, 8)} be pushed${run.concerns.length > 0 ? ' despite its concerns' : ''}.`;
      const event = { actor: 'owner', action: 'approved', text } as const;
      ledger.store.write(() => {
        updateRun(ledger, id, { ...QUEUED, approvedSha: headSha }, event);
        updateIntent(ledger, intentById(ledger, run.intentId!), { approvedAt: ledger.now() });
      });
    },

    async 'runs.diff'({ run: id }) {
      const run = runById(ledger, id);
      const { baseSha, repoId } = run;
      const headSha = await latestCommit(run);
      if (!baseSha || !headSha) throw new SkepError('not-found', 'The run has not changed anything yet.');
      return readDiff(remotes.mirrorOf(repoById(ledger, repoId)), baseSha, headSha);
    },

    async 'runs.discard'({ run: id }) {
      const allowed = (): Run => runThatAllows(id, 'discard', 'has no kept workspace');
      const event = {
        actor: 'owner',
        action: 'discarded',
        text: 'Discarded the workspace and its work.',
      } as const;
      await scheduler.exclusively(id, allowed, (run) => {
        // One that has finished keeps its commits only if a pull request holds them.
        if (isUnshipped(ledger, id)) updateRun(ledger, id, afresh(run));
        return removeWorkspace(services, run, event, afresh(run));
      });
    },

    'runs.unshipped': (page) => unshippedView(ledger).unshipped.read(page).rows,

    async 'runs.ship'({ run: id }) {
      const shippable = (): Run => {
        const run = runById(ledger, id);
        const obstacle = isUnshipped(ledger, id)
          ? shipObstacle(ledger, run)
          : `Run ${id} has no unshipped work.`;
        if (obstacle) throw new SkepError('refused', obstacle);
        return run;
      };
      await scheduler.exclusively(id, shippable, (run) => {
        const event = {
          actor: 'owner',
          action: 'shipped',
          text: 'Asked for its work to be shipped as it is.',
        } as const;
        updateRun(ledger, id, { ...byOwner(ledger, run, run.backend), ...shipment(ledger, run) }, event);
      });
    },
  };
}
