import { and, eq, inArray } from 'drizzle-orm';
import { isUndefined, omitBy } from 'es-toolkit';
import pLimit from 'p-limit';
import { SkepError } from '../contract/errors.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { repoNamed, settingsOfRepo } from '../ledger/lookup.ts';
import type { Address } from '../remotes/remotes.ts';
import { runs } from '../store/tables/runs.ts';
import type { HandlersOf } from '../views/subject.ts';
import { pathParts } from '../workspaces/workdir.ts';
import type { RepoJobs } from './jobs.ts';
import { propose } from './propose.ts';
import {
  changeRepo,
  checkedOptions,
  optionsOf,
  refuseDuplicate,
  removeRepo,
  saveRepo,
} from './repo-settings.ts';
import { resolveSource, sourceChoices, type Source } from './resolve-source.ts';
import { tryCommands } from './trials.ts';
import { createSample } from './sample.ts';
import type { WorkServices } from '../services/work-services.ts';

export function repoCalls(services: WorkServices, jobs: RepoJobs): HandlersOf<'repos' | 'sample'> {
  const { ledger, remotes } = services;
  // A double click must not add anything twice.
  const oneAtATime = pLimit(1);

  function addressOf(name: string): Address {
    const repo = settingsOfRepo(ledger, repoNamed(ledger, name));
    return { repo, server: ledger.settings.current.forges[repo.forge] };
  }

  async function newAddress(source: Source): Promise<Address> {
    const address = await resolveSource(services, source);
    refuseDuplicate(ledger, address);
    return address;
  }

  return {
    'repos.locate': ({ source }) => sourceChoices(services, source),

    'repos.inspect': ({ job: id, ...source }) =>
      jobs.run(id, async (job) => propose(services, await newAddress(source), job)),

    'repos.add': ({ source, tokenEnv, kind, ...given }) =>
      oneAtATime(() =>
        jobs.run(undefined, async (job) => {
          const workdir = pathParts(checkedOptions(given).workdir ?? '').join('/') || null;
          const address = await newAddress({ source, tokenEnv, kind });
          const proposal = await propose(services, address, job, workdir);
          const { commit, title_style, pull_template, coverage_badge, setup, verify } = proposal;
          const detected = { setup, verify, commit, title_style, pull_template, coverage_badge };
          job.signal.throwIfAborted();
          saveRepo(ledger, address, { ...detected, ...omitBy(given, isUndefined), workdir });
          return { repo: address.repo.name };
        }),
      ),

    'repos.options': ({ repo }) => optionsOf(settingsOfRepo(ledger, repoNamed(ledger, repo))),

    'repos.detect': ({ repo, job: id }) => jobs.run(id, (job) => propose(services, addressOf(repo), job)),

    'repos.update': ({ repo, ...change }) => changeRepo(ledger, repoNamed(ledger, repo).name, change),

    'repos.testSource': ({ job: id, source, tokenEnv, kind, ...given }) =>
      jobs.run(id, async (job) => {
        const options = checkedOptions(given);
        return tryCommands(services, await resolveSource(services, { source, tokenEnv, kind }), options, job);
      }),

    'repos.test': ({ job: id, repo, ...given }) =>
      jobs.run(id, (job) => {
        const saved = settingsOfRepo(ledger, repoNamed(ledger, repo));
        const options = checkedOptions({ ...optionsOf(saved), ...omitBy(given, isUndefined) });
        return tryCommands(services, addressOf(repo), options, job);
      }),

    'repos.cancel': ({ job }) => jobs.cancel(job),

    'repos.remove'({ repo }) {
      const { id, name } = repoNamed(ledger, repo);
      const live = ledger.db
        .select({ id: runs.id })
        .from(runs)
        .where(and(eq(runs.repoId, id), inArray(runs.state, LIVE_STATES)));
      if (live.get()) throw new SkepError('refused', `${name} has live runs. Stop them first.`);
      removeRepo(ledger, name);
    },

    async 'repos.sync'({ repo }) {
      const remote = remotes.of(repoNamed(ledger, repo));
      await remote.sync();
      await remote.syncChecks();
    },

    'sample.create': () => oneAtATime(async () => ({ repo: await createSample(services) })),
  };
}
