import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import type { Home } from '../config/home.ts';
import type { CopiedFile } from '../git/copied-files.ts';
import type { Mirror } from '../git/mirror.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { loopbackPorts, opensLoopback } from '../sandbox/host-names.ts';
import type { OwnerRegistries } from '../sandbox/owner-registries.ts';
import type { ProcessSpec } from '../terminal/processes.ts';
import { recordedCopies } from './copies.ts';
import { linkCargoHome, packageEnvironment, writeToolSettings } from './package-managers.ts';

export interface RunSpaceOptions {
  home: Home;
  runId: string;
  /** Spaces that give the same name share their package caches. */
  cacheName: string;
  mirror: Mirror;
  /** The allow-listed part of the owner's environment. */
  baseEnv: Record<string, string>;
  /** Put before the owner's PATH. */
  binFolders: string[];
  /** What the repository's settings let its code reach now. */
  hosts: () => string[];
  registries: OwnerRegistries;
  confined: boolean;
}

/** A checkout, with the home and temporary folders of whatever runs in it. */
export interface Seat {
  checkout: string;
  scratch: string;
}

export interface Extras {
  env?: Record<string, string>;
  access?: Partial<Confinement>;
  /** For Skep's own commands, which need neither the repository's hosts nor its packages. */
  offline?: boolean;
  /** The checkout cannot be written to. */
  readOnly?: boolean;
}

export function workspacePath(home: Home, runId: string): string {
  return join(home.workspaces, runId);
}

/** One run's folders, and what a process in them may see. */
export class RunSpace {
  readonly folder: string;
  readonly promptFile: string;
  readonly excludesFile: string;
  readonly copiesFile: string;
  readonly work: Seat;
  readonly mirror: Mirror;
  readonly #options: RunSpaceOptions;
  readonly #gitConfig: string;
  readonly #caches: string;
  readonly #toolSettings: string;

  constructor(options: RunSpaceOptions) {
    const { home, runId, cacheName } = options;
    this.#options = options;
    this.mirror = options.mirror;
    this.folder = join(home.runs, runId);
    this.promptFile = join(this.folder, 'prompt.md');
    this.excludesFile = join(this.folder, 'git-excludes');
    this.copiesFile = join(this.folder, 'copies.json');
    this.#gitConfig = join(this.folder, 'gitconfig');
    this.#caches = join(home.caches, cacheName);
    this.#toolSettings = join(this.folder, 'tool-settings');
    this.work = { checkout: workspacePath(home, runId), scratch: join(this.folder, 'work') };
  }

  async writeGitConfig({ name, email }: { name: string; email: string }): Promise<void> {
    // JSON's quoting of these strings is also git's.
    const user = `[user]\nname = ${JSON.stringify(name)}\nemail = ${JSON.stringify(email)}\n`;
    await mkdir(this.folder, { recursive: true });
    await writeFile(this.excludesFile, '');
    await writeFile(
      this.#gitConfig,
      `${user}[core]\nexcludesFile = ${JSON.stringify(this.excludesFile)}\n[gc]\nauto = 0\n`,
    );
  }

  /** The owner's files that the workspace was given. */
  copies(): Promise<CopiedFile[]> {
    return recordedCopies(this.copiesFile);
  }

  hosts(): string[] {
    return this.#options.hosts();
  }

  async spec(
    { checkout, scratch }: Seat,
    argv: string[],
    { env, access = {}, offline = false, readOnly = false }: Extras = {},
  ): Promise<ProcessSpec> {
    const { baseEnv, binFolders, registries, confined } = this.#options;
    const [home, tmp] = [join(scratch, 'home'), join(scratch, 'tmp')];
    const packages = {
      settings: this.#toolSettings,
      // Kept apart, so that an agent cannot plant what would make its verification pass.
      cache: join(this.#caches, checkout === this.work.checkout ? 'agents' : 'verify'),
      cargoHome: join(scratch, 'cargo'),
    };
    const writable = [home, tmp, ...(offline ? [] : [packages.cache, packages.cargoHome])];
    await Promise.all(writable.map((folder) => mkdir(folder, { recursive: true })));
    if (!offline)
      await Promise.all([writeToolSettings(packages.settings, registries), linkCargoHome(packages)]);
    const repoHosts = offline ? [] : this.hosts();
    const readable = [this.mirror.objects, this.#gitConfig, this.excludesFile, ...binFolders];
    const confinement: Confinement = {
      read: [
        ...readable,
        ...(readOnly ? [checkout] : []),
        ...(offline ? [] : [packages.settings]),
        ...(access.read ?? []),
      ],
      write: [...(readOnly ? [] : [checkout]), ...writable, ...(access.write ?? [])],
      protect: access.protect ?? [],
      hosts: access.hosts ?? [],
      repoHosts,
      needlessHosts: access.needlessHosts,
      ports: [...loopbackPorts(repoHosts), ...(access.ports ?? [])],
      listen: access.listen === true || opensLoopback(repoHosts),
    };
    return {
      argv,
      cwd: checkout,
      marker: randomUUID(),
      confinement: confined ? confinement : null,
      env: {
        ...baseEnv,
        PATH: [...binFolders, baseEnv.PATH].join(delimiter),
        HOME: home,
        TMPDIR: tmp,
        ...(process.platform === 'win32' && { USERPROFILE: home, TEMP: tmp, TMP: tmp }),
        ...(!offline && packageEnvironment(packages)),
        GIT_CONFIG_GLOBAL: this.#gitConfig,
        GIT_TERMINAL_PROMPT: '0',
        ...env,
      },
    };
  }
}
