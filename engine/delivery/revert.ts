import { SkepError } from '../contract/errors.ts';
import type { CheckedInput } from '../contract/index.ts';
import { FALLBACK_ROLE } from '../contract/levels.ts';
import { revertPulls, type MergedPull } from '../git/revert.ts';
import { findBase, findHead, updateBase } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem, findRun, repoNamed, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { insertRun, newRunId } from '../ledger/run-records.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Base } from '../store/tables/merging.ts';
import { commitIdentity, FALLBACK_IDENTITY } from '../workspaces/identity.ts';
import { backendOf, type DeliveryServices } from './services.ts';

type Stop = { [Key in 'stopped' | 'landing']: NonNullable<Base[Key]> } & { run: string | null };

function stopOf(ledger: Ledger, repoId: number, branch: string): Stop {
  const { stopped, landing } = findBase(ledger, repoId, branch) ?? {};
  if (!stopped || !landing)
    throw new SkepError(
      'refused',
      `No merge has stopped the train into ${branch}, so there is nothing to revert.`,
    );
  const earlier = stopped.revertRun ? findRun(ledger, stopped.revertRun) : undefined;
  // One whose commits the owner has discarded is made again.
  return { stopped, landing, run: earlier?.headSha ? earlier.id : null };
}

async function mergedPulls(
  ledger: Ledger,
  remote: Remote,
  repoId: number,
  numbers: number[],
): Promise<MergedPull[]> {
  const pulls: MergedPull[] = [];
  for (const number of numbers) {
    const item = findItem(ledger, repoId, number);
    if (item?.state !== 'merged' || !item.pull) continue;
    const { headSha } = item.pull;
    if (!(await remote.mirror.has(headSha))) await remote.forge.fetchPull(number);
    const onto = findHead(ledger, item.id, headSha)?.testedOnto ?? null;
    pulls.push({ number, headSha, onto, startSha: item.runId && runById(ledger, item.runId).baseSha });
  }
  return pulls;
}

/** Undoes the merges that stopped a train, as a run whose commits are ready. The texts hold nothing but numbers. */
export async function revert(
  services: DeliveryServices,
  asked: CheckedInput<'deliveries.revert'>,
): Promise<{ run: string }> {
  const { ledger } = services;
  const repo = repoNamed(ledger, asked.repo);
  const remote = services.remotes.of(repo);
  const branch = asked.base ?? repo.defaultBranch ?? (await remote.describe()).defaultBranch;
  const { landing, run: earlier } = stopOf(ledger, repo.id, branch);
  if (earlier) return { run: earlier };

  const tip = await remote.forge.fetchBranch(branch);
  const pulls = await mergedPulls(ledger, remote, repo.id, landing.pulls);
  const author = (await commitIdentity(settingsOfRepo(ledger, repo))) ?? FALLBACK_IDENTITY;
  const headSha = await revertPulls(remote.mirror, { before: landing.before, tip, pulls, author });
  const id = newRunId();
  await remote.mirror.setRef(`refs/runs/${id}`, headSha);

  const names = new Intl.ListFormat('en-GB').format(pulls.map(({ number }) => `#${number}`));
  const title = pulls.length > 5 ? `Revert ${pulls.length} pull requests` : `Revert ${names}`;
  const summary = `${branch} went red after the merge of ${names}. This undoes that and nothing else.`;
  return ledger.store.write(() => {
    const { stopped, run } = stopOf(ledger, repo.id, branch);
    if (run) return { run };
    insertRun(
      ledger,
      {
        id,
        title,
        repoId: repo.id,
        role: FALLBACK_ROLE,
        backend: backendOf(services, repo, FALLBACK_ROLE),
        authority: 'owner',
        task: `The commits on your branch are a revert. ${summary}`,
        description: { title, summary },
        baseBranch: branch,
        baseSha: tip,
        headSha,
        readyMade: true,
        // So that it does not wait for a budget or a model, which it does not use.
        step: 'collect',
      },
      null,
    );
    updateBase(ledger, repo.id, branch, { stopped: { ...stopped, revertRun: id } });
    return { run: id };
  });
}
