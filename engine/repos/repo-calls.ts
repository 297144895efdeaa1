import { and, eq, inArray } from 'drizzle-orm';
import pLimit from 'p-limit';
import { SkepError } from '../contract/errors.ts';
import type { RepoProposal } from '../contract/repos.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { LOCAL_FORGE } from '../contract/settings.ts';
import { repoNamed } from '../ledger/lookup.ts';
import { locationOf, type Address } from '../remotes/remotes.ts';
import { runs } from '../store/tables/runs.ts';
import type { HandlersOf } from '../views/subject.ts';
import { detectCommands } from './detect-commands.ts';
import { changeRepo, refuseDuplicate, removeRepo, saveRepo } from './repo-settings.ts';
import { resolveSource } from './resolve-source.ts';
import { createSample } from './sample.ts';
import type { Services } from '../services/services.ts';

export function repoCalls(services: Services): HandlersOf<'repos' | 'sample'> {
  const { ledger, remotes } = services;
  // A double click must not add anything twice.
  const oneAtATime = pLimit(1);

  async function inspect(address: Address): Promise<RepoProposal> {
    refuseDuplicate(ledger, address);
    const { forge, mirror } = remotes.connect(address);
    const { defaultBranch } = await forge.describe();
    const commands = await detectCommands(mirror, await forge.fetchBranch(defaultBranch));
    return {
      name: address.repo.name,
      forge: address.server?.kind ?? LOCAL_FORGE,
      location: locationOf(address),
      defaultBranch,
      ...commands,
    };
  }

  return {
    'repos.inspect': async ({ source, tokenEnv }) => inspect(await resolveSource(ledger, source, tokenEnv)),

    'repos.add': ({ source, tokenEnv, ...given }) =>
      oneAtATime(async () => {
        const address = await resolveSource(ledger, source, tokenEnv);
        const detected = await inspect(address);
        const { setup = detected.setup, verify = detected.verify } = given;
        saveRepo(ledger, address, { setup, verify });
        return { repo: address.repo.name };
      }),

    'repos.update': ({ repo, ...commands }) => changeRepo(ledger, repoNamed(ledger, repo).name, commands),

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
