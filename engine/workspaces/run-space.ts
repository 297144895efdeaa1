import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import type { Home } from '../config/home.ts';
import type { CopiedFile } from '../git/copied-files.ts';
import type { Mirror } from '../git/mirror.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import type { ProcessSpec } from '../terminal/processes.ts';
import { recordedCopies } from './copies.ts';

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
  hosts: string[];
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
  readonly #cache: string;

  constructor(options: RunSpaceOptions) {
    const { home, runId, cacheName } = options;
    this.#options = options;
    this.mirror = options.mirror;
    this.folder = join(home.runs, runId);
    this.promptFile = join(this.folder, 'prompt.md');
    this.excludesFile = join(this.folder, 'git-excludes');
    this.copiesFile = join(this.folder, 'copies.json');
    this.#gitConfig = join(this.folder, 'gitconfig');
    this.#cache = join(home.caches, cacheName);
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

  async spec(
    { checkout, scratch }: Seat,
    argv: string[],
    { env, access = {} }: Extras = {},
  ): Promise<ProcessSpec> {
    const { baseEnv, binFolders, hosts, confined } = this.#options;
    const [home, tmp] = [join(scratch, 'home'), join(scratch, 'tmp')];
    await Promise.all([home, tmp, this.#cache].map((folder) => mkdir(folder, { recursive: true })));
    const confinement: Confinement = {
      read: [this.mirror.objects, this.#gitConfig, this.excludesFile, ...binFolders, ...(access.read ?? [])],
      write: [checkout, home, tmp, this.#cache, ...(access.write ?? [])],
      protect: access.protect ?? [],
      hosts: [...hosts, ...(access.hosts ?? [])],
      ports: access.ports ?? [],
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
        XDG_CACHE_HOME: this.#cache,
        npm_config_cache: join(this.#cache, 'npm'),
        GOMODCACHE: join(this.#cache, 'go-modules'),
        CARGO_HOME: join(this.#cache, 'cargo'),
        GIT_CONFIG_GLOBAL: this.#gitConfig,
        GIT_TERMINAL_PROMPT: '0',
        ...env,
      },
    };
  }
}
