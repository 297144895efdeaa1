import { SkepError } from '../contract/errors.ts';
import type { RunActionId } from '../contract/runs.ts';
import { readDiff } from '../git/diff.ts';
import { repoById, repoNamed, runById } from '../ledger/lookup.ts';
import { updateRun } from '../ledger/run-records.ts';
import { runActions } from '../policy/run-actions.ts';
import { itemNamed } from '../remotes/find-item.ts';
import type { Run, RunChange } from '../store/tables/runs.ts';
import type { Handlers, HandlersOf } from '../views/subject.ts';
import { claim, claimObstacle, preflight } from './claim.ts';
import { removeWorkspace } from './clean-up.ts';
import { concernsNote, ownerNote } from './prompt.ts';
import { ending } from './run-context.ts';
import { runRows } from './run-rows.ts';
import type { Scheduler } from './scheduler.ts';
import type { RunServices } from './services.ts';

const QUEUED: RunChange = { state: 'queued', waitsFor: null, endedAt: null, why: 'Starting.' };

/** The repository's conventions may have changed since the commits were collected, often because their push failed. */
function recollect({ step, workspace }: Run): RunChange {
  return (step === 'verify' || step === 'push') && workspace !== 'none'
    ? { step: 'collect', intentId: null }
    : {};
}

export function runCalls(
  services: RunServices,
  scheduler: Scheduler,
): HandlersOf<'runs'> & Pick<Handlers, 'items.fix'> {
  const { ledger, remotes } = services;

  function runThatAllows(id: string, action: RunActionId, otherwise: string): Run {
    const run = runById(ledger, id);
    if (runActions(run).some((allowed) => allowed.id === action)) return run;
    throw new SkepError('refused', `Run ${id} ${otherwise}; it is ${run.state}.`);
  }

  /** Dropping the intent is what makes the gate refuse a commit that the owner has turned down. */
  function sendBack(run: Run, note: string | undefined): RunChange {
    const held = run.concerns.length > 0 && concernsNote(run.concerns);
    const followUps = [
      ...run.followUps,
      ...[held, note && ownerNote(note, run.blocker)].flatMap((text) => text || []),
    ];
    return {
      followUps,
      concerns: [],
      intentId: null,
      step: run.turns === 0 || run.step === 'prepare' ? run.step : 'agent',
    };
  }

  return {
    'runs.list': () => runRows(services),

    async 'items.fix'({ item: ref, anyway }) {
      const { item, remote } = await itemNamed(ledger, remotes, ref);
      // A refusal should not rest on old news either.
      if (claimObstacle(ledger, { itemId: item.id, anyway }))
        await Promise.all([remote.sync(), remote.refresh(item)]);
      return { run: await claim(services, repoById(ledger, item.repoId), { issue: item, anyway }) };
    },

    'runs.start': async ({ repo, task }) => ({
      run: await claim(services, repoNamed(ledger, repo), { task }),
    }),

    'runs.stop'({ run: id }) {
      runThatAllows(id, 'stop', 'has already ended');
      const why = 'Stopped by you.';
      updateRun(ledger, id, ending(ledger, 'stopped', why), { actor: 'owner', action: 'stopped', text: why });
      scheduler.abort(id);
    },

    async 'runs.retry'({ run: id, note }) {
      const allowed = (): Run => runThatAllows(id, 'retry', 'cannot be retried');
      const backend = await preflight(services, repoById(ledger, allowed().repoId));
      await scheduler.exclusively(id, allowed, (run) => {
        // Asking again for this very run is the owner's word that they want it, whatever the filters say.
        const obstacle = claimObstacle(ledger, { ...run, anyway: true });
        if (obstacle) throw new SkepError('refused', obstacle);
        ledger.store.write(() => {
          const back =
            note?.trim() || run.waitsFor === 'approval' ? sendBack(run, note?.trim()) : recollect(run);
          const event = { actor: 'owner', action: 'retried', text: 'Sent the run back to work.' } as const;
          updateRun(ledger, id, { ...QUEUED, ...back, backend, anyway: true, verifyRetries: 0 }, event);
        });
      });
    },

    'runs.approve'({ run: id, headSha }) {
      const run = runThatAllows(id, 'review', 'is not waiting for approval');
      if (run.headSha !== headSha)
        throw new SkepError('refused', 'The run has a newer commit than the one you saw.');
      const text = `Let ${headSha.slice(0, 8)} be pushed despite its concerns.`;
      updateRun(
        ledger,
        id,
        { ...QUEUED, approvedSha: headSha },
        { actor: 'owner', action: 'approved', text },
      );
    },

    'runs.diff'({ run: id }) {
      const { baseSha, headSha, repoId } = runById(ledger, id);
      if (!baseSha || !headSha) throw new SkepError('not-found', 'The run has not handed in a change yet.');
      return readDiff(remotes.mirrorOf(repoById(ledger, repoId)), baseSha, headSha);
    },

    async 'runs.discard'({ run: id }) {
      const allowed = (): Run => runThatAllows(id, 'discard', 'has no kept workspace');
      const event = {
        actor: 'owner',
        action: 'discarded',
        text: 'Discarded the workspace and its work.',
      } as const;
      const afresh = {
        headSha: null,
        concerns: [],
        intentId: null,
        followUps: [],
        followUpsAnswered: 0,
        description: null,
      };
      await scheduler.exclusively(id, allowed, (run) => removeWorkspace(services, run, event, afresh));
    },
  };
}
