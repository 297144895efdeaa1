import { isDeepStrictEqual } from 'node:util';
import { union } from 'es-toolkit';
import { maskSecrets } from '../config/mask.ts';
import { SkepError } from '../contract/errors.ts';
import { tryMerge } from '../git/merge.ts';
import { updateHead } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, repoById, runById } from '../ledger/lookup.ts';
import { addMessage } from '../ledger/messages.ts';
import { workOnPulls } from '../ledger/pull-worker.ts';
import { updateRun } from '../ledger/run-records.ts';
import { derive } from '../policy/derive.ts';
import { faultsOf, ownFailures, unheardOpinions, type Fault } from '../policy/faults.ts';
import { isReworking } from '../policy/obstacles.ts';
import { inspectedPull, pinnedPull, type PinnedPull } from '../remotes/find-pull.ts';
import { readBase } from '../remotes/read-base.ts';
import type { Remote } from '../remotes/remote.ts';
import type { RunChange } from '../store/tables/runs.ts';
import type { Handlers } from '../views/subject.ts';
import { backendToResume } from './preflight.ts';
import { ownerNote } from './prompt.ts';
import { backToAgent, byOwner, QUEUED, requireClaim } from './reopen.ts';
import { faultNote } from './repair-notes.ts';
import type { RunServices } from './services.ts';

/** How long a failed check waits to see whether it fails on the base too, and how often it looks. */
const BASE_CHECK_MS = { patience: 60 * 60_000, every: 15_000 };

const BUSY_FORGE_MS = 10 * 60_000;

interface Round {
  pinned: PinnedPull;
  faults: Fault[];
  notes: string[];
}

async function readRound(
  { ledger, knownSecrets }: RunServices,
  remote: Remote,
  pinned: PinnedPull,
): Promise<Round> {
  const faults = faultsOf(pinned.facts, pinned.pull, ledger.now());
  const [secrets, ...notes] = await Promise.all([
    knownSecrets(),
    ...faults.map((fault) => faultNote(ledger, remote, pinned, fault)),
  ]);
  return { pinned, faults, notes: notes.map((note) => maskSecrets(note, secrets)) };
}

function beginRound(
  ledger: Ledger,
  { pinned, faults, notes }: Round,
  change: RunChange,
  actor: 'owner' | 'skep',
): void {
  const { facts, pull } = pinned;
  const run = runById(ledger, facts.run!.id);
  const back = backToAgent(ledger, run);
  const text = ['Sent back to its agent.', ...new Set(faults.map(({ why }) => why))].join(' ');
  const round = {
    followUps: [...back.followUps!, ...notes],
    repairedSha: run.pushedSha,
    feedbackHeard: [...run.feedbackHeard, ...unheardOpinions(facts, pull).map(({ id }) => id)],
    // A check may fail only for want of what the base has gained since.
    wantsBase: faults.some(({ kind }) => kind !== 'feedback' && kind !== 'review'),
  };
  ledger.store.write(() => {
    updateHead(ledger, pull.id, pull.head.sha, {
      sentBack: union(
        pull.head.sentBack,
        faults.map(({ key }) => key),
      ),
    });
    updateRun(ledger, run.id, { ...back, ...change, ...round }, { actor, action: 'sent-back', text });
    addMessage(ledger, run.id, { kind: 'skep', text: [text, ...notes].join('\n\n') });
  });
}

async function repairUnasked(services: RunServices, pullId: number): Promise<number | void> {
  const { ledger, remotes } = services;
  function due(): PinnedPull | null {
    const facts = ledger.facts.factsOf(pullId);
    return derive(facts, ledger.now()).todo === 'repair'
      ? pinnedPull(ledger, pullId, facts.item.head!.sha)
      : null;
  }
  const item = itemById(ledger, pullId);
  const remote = remotes.of(repoById(ledger, item.repoId));
  const [base] = await Promise.all([readBase(ledger, remote, item.pull!.baseRef), remote.refresh(item)]);
  const pinned = due();
  if (!pinned) return;
  const failed = ownFailures(pinned.facts, pinned.pull);
  const mayBeTheBases = base.checks.some(({ name, state }) => state === 'pending' && failed.includes(name));
  if (mayBeTheBases && ledger.now() < pinned.pull.head.at + BASE_CHECK_MS.patience)
    return ledger.now() + BASE_CHECK_MS.every;

  const round = await readRound(services, remote, pinned);
  // A busy forge calls a pull request unmergeable for as long as it takes to find out.
  const isOnlyConflict = round.faults.every(({ kind }) => kind === 'conflict');
  const mayBeBusy = ledger.now() < (pinned.pull.unmergeableSince ?? 0) + BUSY_FORGE_MS;
  if (isOnlyConflict && mayBeBusy && (await tryMerge(remote.mirror, base.sha, pinned.pull.head.sha)).tree)
    return;
  const still = due();
  if (
    still?.pull.head.sha !== pinned.pull.head.sha ||
    !isDeepStrictEqual(faultsOf(still.facts, still.pull, ledger.now()), round.faults)
  )
    return;
  beginRound(ledger, round, { ...QUEUED, repairs: still.facts.run!.repairs + 1 }, 'skep');
}

/** What is wrong with Skep's own pull request goes back to the run that wrote it. */
export function startRepairs(services: RunServices): {
  calls: Pick<Handlers, 'pulls.repair'>;
  close: () => void;
} {
  const { ledger, remotes } = services;
  return {
    close: workOnPulls(ledger, 'repair', (id) => repairUnasked(services, id)),
    calls: {
      async 'pulls.repair'({ item, headSha, note }) {
        const { id, remote } = await inspectedPull(ledger, remotes, item);
        const pinned = pinnedPull(ledger, id, headSha);
        if (!pinned.facts.run)
          throw new SkepError(
            'refused',
            `Skep did not open #${pinned.pull.number}. Adopt it to have an agent carry it on.`,
          );
        const runId = pinned.facts.run.id;
        const [round, backend] = await Promise.all([
          readRound(services, remote, pinned),
          backendToResume(services, runById(ledger, runId)),
        ]);
        if (round.faults.length === 0 && !note)
          throw new SkepError('invalid', 'Nothing is known to be wrong with it. Say what should change.');
        if (isReworking(pinnedPull(ledger, id, headSha).facts))
          throw new SkepError('refused', 'Its run is still working on it.');
        const run = runById(ledger, runId);
        const change = byOwner(ledger, run, backend);
        requireClaim(ledger, run, change);
        beginRound(
          ledger,
          { ...round, notes: [...round.notes, ...(note ? [ownerNote(note, null)] : [])] },
          change,
          'owner',
        );
        return { run: runId };
      },
    },
  };
}
