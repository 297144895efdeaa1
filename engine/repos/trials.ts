import { trialTerminal, type TrialResult } from '../contract/repos.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Address } from '../remotes/remotes.ts';
import type { WorkServices } from '../services/work-services.ts';
import type { Job } from './jobs.ts';
import { download } from './propose.ts';

type Tried = Pick<RepoSettings, 'setup' | 'verify' | 'workdir' | 'copy' | 'hosts' | 'registries'>;

/** Runs a repository's commands as a verification would, with no run and nothing stored. */
export async function tryCommands(
  services: WorkServices,
  address: Address,
  tried: Tried,
  job: Job,
): Promise<TrialResult> {
  const { mirror, facts, sha } = await download(services, address, job);
  const nameOf = (isSetup: boolean): string => (isSetup ? 'set-up' : 'verify');
  job.begin('Making a clean checkout');
  const {
    code,
    tail: output,
    isSetup,
  } = await services.cleanCheckouts.run({
    repo: { ...address.repo, ...tried },
    mirror,
    branch: facts.defaultBranch,
    sha,
    command: tried.verify,
    terminal: trialTerminal(job.id),
    signal: job.signal,
    onCommand: (first) => job.begin(`Running the ${nameOf(first)} command`),
  });
  if (code !== 0)
    return { result: 'failed', why: `The ${nameOf(isSetup)} command failed with exit code ${code}.`, output };
  return tried.verify
    ? { result: 'passed', why: `Passed on a clean checkout of ${facts.defaultBranch}.`, output }
    : {
        result: 'skipped',
        why: `${tried.setup ? 'Set-up worked. ' : ''}There is no verify command to test.`,
        output,
      };
}
