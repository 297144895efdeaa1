import { addAbortListener } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { trialTerminal, type TrialResult } from '../contract/repos.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Address } from '../remotes/remotes.ts';
import type { Services } from '../services/services.ts';
import type { Exit, ProcessSpec } from '../terminal/processes.ts';
import { Checkout } from '../workspaces/checkout.ts';
import { commandSpec, exitWithin } from '../workspaces/commands.ts';
import { readCopies } from '../workspaces/copies.ts';
import { removeFolder } from '../workspaces/folders.ts';
import { commitIdentity, FALLBACK_IDENTITY } from '../workspaces/identity.ts';
import { RunSpace } from '../workspaces/run-space.ts';
import { requireSandbox, surroundings } from '../workspaces/surroundings.ts';
import type { Job } from './jobs.ts';
import { download } from './propose.ts';

type Tried = Pick<RepoSettings, 'setup' | 'verify' | 'workdir' | 'copy' | 'hosts' | 'registries'>;

/** Runs a repository's commands as a verification would, with no run and nothing stored. */
export class Trials {
  readonly #services: Services;
  readonly #swept: Promise<void>;

  constructor(services: Services) {
    this.#services = services;
    this.#swept = this.#sweep().catch((error: unknown) =>
      services.ledger.log.warn({ err: error }, "An earlier test's files could not be removed"),
    );
  }

  async run(address: Address, tried: Tried, job: Job): Promise<TrialResult> {
    const { ledger, home, processes, ownerEnv, shims } = this.#services;
    await this.#swept;
    const confined = ledger.settings.current.confinement === 'on';
    if (confined) requireSandbox(await processes.sandboxStatus());
    const copies = await readCopies(tried.copy);
    const { mirror, facts, sha } = await download(this.#services, address, job);

    job.begin('Making a clean checkout');
    const terminal = trialTerminal(job.id);
    // A job's name can be used again while the folders of its cancelled namesake are still being removed.
    const name = `${terminal}-${ledger.now()}`;
    const space = new RunSpace({
      home,
      mirror,
      runId: name,
      cacheName: name,
      binFolders: address.repo.path === home.sample ? [(await shims()).node] : [],
      ...(await surroundings(await ownerEnv(), confined, () => tried)),
    });
    const seat = { scratch: space.folder, checkout: join(space.folder, 'checkout') };
    try {
      await space.writeGitConfig((await commitIdentity(address.repo)) ?? FALLBACK_IDENTITY);
      await new Checkout(space, seat, processes, job.signal).create(facts.defaultBranch, sha, copies);
      let output = '';
      for (const [kind, command] of [
        ['set-up', tried.setup],
        ['verify', tried.verify],
      ] as const) {
        if (!command) continue;
        job.begin(`Running the ${kind} command`);
        processes.announce(terminal, command);
        const { code, tail } = await this.#exit(
          terminal,
          await commandSpec(space, seat, command, tried.workdir),
          job,
        );
        output = tail;
        if (code !== 0)
          return { result: 'failed', why: `The ${kind} command failed with exit code ${code}.`, output };
      }
      return tried.verify
        ? { result: 'passed', why: `Passed on a clean checkout of ${facts.defaultBranch}.`, output }
        : {
            result: 'skipped',
            why: `${tried.setup ? 'Set-up worked. ' : ''}There is no verify command to test.`,
            output,
          };
    } finally {
      // What cannot be removed now goes at the next start.
      await Promise.allSettled([space.folder, join(home.caches, name)].map(removeFolder));
    }
  }

  async #exit(terminal: string, spec: ProcessSpec, { signal }: Job): Promise<Exit> {
    const { processes, ledger } = this.#services;
    const running = await processes.spawn(terminal, spec);
    const listening = addAbortListener(signal, () => void running.kill());
    return exitWithin(running, ledger.settings.current.limits.command_time).finally(() =>
      listening[Symbol.dispose](),
    );
  }

  /** Removes what a crash left, and the logs of earlier tests. */
  async #sweep(): Promise<void> {
    const { home, processes } = this.#services;
    const leftIn = async (folder: string): Promise<string[]> =>
      (await readdir(folder).catch(() => []))
        .filter((name) => name.startsWith(trialTerminal('')))
        .map((name) => join(folder, name));
    const [checkouts = [], ...others] = await Promise.all(
      [home.runs, home.caches, home.terminals].map(leftIn),
    );
    if (checkouts.length > 0) await processes.endLeftovers([]);
    await Promise.all([...checkouts, ...others.flat()].map(removeFolder));
  }
}
