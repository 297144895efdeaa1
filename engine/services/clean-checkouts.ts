import { randomBytes } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { trialTerminal } from '../contract/repos.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Mirror } from '../git/mirror.ts';
import type { Exit, ProcessSpec } from '../terminal/processes.ts';
import { Checkout } from '../workspaces/checkout.ts';
import { commandSpec, exitWithin } from '../workspaces/commands.ts';
import { readCopies } from '../workspaces/copies.ts';
import { removeFolder } from '../workspaces/folders.ts';
import { commitIdentity, FALLBACK_IDENTITY } from '../workspaces/identity.ts';
import { RunSpace } from '../workspaces/run-space.ts';
import { requireSandbox, surroundings } from '../workspaces/surroundings.ts';
import type { Services } from './services.ts';

export interface CleanRun {
  repo: Pick<RepoSettings, 'name' | 'forge' | 'path' | 'setup' | 'workdir' | 'copy' | 'hosts' | 'registries'>;
  mirror: Mirror;
  branch: string;
  sha: string;
  /** Follows the repository's set-up command. */
  command: string | null | undefined;
  /** Named by `trialTerminal`, so that its log goes at the next start. */
  terminal: string;
  /** Runs that give the same name share package caches. With none, it starts cold and leaves nothing. */
  cacheName?: string;
  signal: AbortSignal;
  onCommand?: (isSetup: boolean) => void;
}

/** Of the last command that ran. */
export interface CleanResult extends Exit {
  isSetup: boolean;
}

/** Runs a repository's commands on one commit, confined, outside any run. */
export class CleanCheckouts {
  readonly #services: Services;
  readonly #swept: Promise<void>;

  constructor(services: Services) {
    this.#services = services;
    this.#swept = this.#sweep().catch((error: unknown) =>
      services.ledger.log.warn({ err: error }, "An earlier test's files could not be removed"),
    );
  }

  /** Throws if it could not be run, or was cut short. */
  async run({ repo, mirror, terminal, signal, ...asked }: CleanRun): Promise<CleanResult> {
    const { ledger, home, processes, ownerEnv, shims } = this.#services;
    await this.#swept;
    const confined = ledger.settings.current.confinement === 'on';
    if (confined) requireSandbox(await processes.sandboxStatus());
    const copies = await readCopies(repo.copy);
    const name = trialTerminal(randomBytes(5).toString('hex'));
    const space = new RunSpace({
      home,
      mirror,
      runId: name,
      cacheName: asked.cacheName ?? name,
      binFolders: repo.path === home.sample ? [(await shims()).node] : [],
      ...(await surroundings(await ownerEnv(), confined, () => repo)),
    });
    const seat = { scratch: space.folder, checkout: join(space.folder, 'checkout') };
    try {
      await space.writeGitConfig((await commitIdentity(repo)) ?? FALLBACK_IDENTITY);
      await new Checkout(space, seat, processes, signal).create(asked.branch, asked.sha, copies);
      let result = { code: 0, tail: '', isSetup: false };
      for (const [index, command] of [repo.setup, asked.command].entries()) {
        if (!command || result.code !== 0) continue;
        const isSetup = index === 0;
        asked.onCommand?.(isSetup);
        processes.announce(terminal, command);
        const spec = await commandSpec(space, seat, command, repo.workdir);
        result = { ...(await this.#exit(terminal, spec, signal)), isSetup };
        signal.throwIfAborted();
      }
      return result;
    } finally {
      // What cannot be removed now goes at the next start.
      await Promise.allSettled([space.folder, join(home.caches, name)].map(removeFolder));
    }
  }

  async #exit(terminal: string, spec: ProcessSpec, signal: AbortSignal): Promise<Exit> {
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
