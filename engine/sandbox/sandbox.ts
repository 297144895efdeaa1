import { execFile } from 'node:child_process';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import pLimit from 'p-limit';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { Confinement, SandboxStatus } from './confinement.ts';
import { explainFailure, missingRequirement } from './diagnosis.ts';
import { entryScript, launcher, type Invocation } from './entry-script.ts';
import { NetworkLease } from './network-lease.ts';
import { findProgram, isWithin, pathFolders } from './programs.ts';
import { baseVisibility, visibleName } from './visibility.ts';

type Manager = typeof import('@anthropic-ai/sandbox-runtime').SandboxManager;
type Wrapped = Invocation & { network: NetworkLease; release(): void };

const TRIAL_TIMEOUT_MS = 20_000;
const NOTHING: Confinement = { read: [], write: [], protect: [], hosts: [], ports: [] };
/** srt lets every sandbox write here, which would let runs leave things for each other. */
const SHARED_SCRATCH = ['/tmp/claude', '/private/tmp/claude'];

function literal(paths: string[]): { path: string; literal: true }[] {
  return [...new Set(paths)].map((path) => ({ path, literal: true }));
}

/**
 * On Linux srt mounts readable folders last, which would make a writable folder inside one read-only.
 * Hiding the writable folder by its own name makes srt mount it once more, on top.
 */
function shadowedWrites(write: string[], read: string[]): string[] {
  if (process.platform !== 'linux') return [];
  return write.filter((path) => read.some((folder) => folder !== path && isWithin(folder, path)));
}

/** Confines processes with srt. srt keeps global state and starts servers, so only the supervisor has one. */
export class Sandbox {
  readonly #skepHome: string;
  readonly #programFiles: string[];
  /** srt takes the macOS port rules from its global settings, so each wrap must have those to itself. */
  readonly #oneAtATime = pLimit(1);
  #srt: { manager: Manager; config: SandboxRuntimeConfig; bash: string | null } | undefined;
  #status: Promise<SandboxStatus> | undefined;

  constructor(skepHome: string, programFiles: string[]) {
    this.#skepHome = skepHome;
    this.#programFiles = programFiles;
  }

  /** A success is remembered. A failure is tried again, since the owner may have installed what was missing. */
  status(): Promise<SandboxStatus> {
    return (this.#status ??= this.#try().then((status) => {
      if (!status.available) this.#status = undefined;
      return status;
    }));
  }

  async wrap(invocation: Invocation, confinement: Confinement): Promise<Wrapped> {
    const status = await this.status();
    if (!status.available) {
      throw new SkepError(
        'unavailable',
        [status.cause, status.remedy, status.command ?? ''].join(' ').trim(),
      );
    }
    return this.#oneAtATime(() => this.#wrap(invocation, confinement));
  }

  async #try(): Promise<SandboxStatus> {
    const missing = await missingRequirement(process.env.PATH);
    if (missing) return missing;
    let trial: Wrapped | undefined;
    try {
      await this.#initialise();
      trial = await this.#wrap({ file: '/bin/sh', args: ['-c', ':'], env: {} }, NOTHING);
      await promisify(execFile)(trial.file, trial.args, {
        env: trial.env,
        cwd: '/',
        timeout: TRIAL_TIMEOUT_MS,
      });
      return { available: true };
    } catch (error) {
      // The message of a failed execFile repeats the whole command, with the proxy's password.
      return explainFailure(
        trial ? (error as { stderr?: string }).stderr || 'no reason given' : messageOf(error),
      );
    } finally {
      trial?.release();
    }
  }

  async #initialise(): Promise<void> {
    if (this.#srt) return;
    // Loaded late, since it is the largest part of the supervisor and old logs can be shown without it.
    const { SandboxManager: manager } = await import('@anthropic-ai/sandbox-runtime');
    const locate = async (name: string): Promise<string | undefined> =>
      process.platform === 'linux'
        ? ((await findProgram(name, process.env.PATH, '/')) ?? undefined)
        : undefined;
    const config: SandboxRuntimeConfig = {
      network: { allowedDomains: [], deniedDomains: [] },
      filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
      allowPty: true,
      bwrapPath: await locate('bwrap'),
      socatPath: await locate('socat'),
    };
    await manager.initialize(config);
    this.#srt = { manager, config, bash: (await locate('bash')) ?? null };
  }

  async #wrap({ file, args, env }: Invocation, confinement: Confinement): Promise<Wrapped> {
    const { manager, config, bash } = this.#srt!;
    const { read, write, protect, listen } = confinement;
    const ports = [...new Set(confinement.ports)];
    const badPort = ports.find((port) => !Number.isInteger(port) || port < 1 || port > 65_535);
    if (badPort !== undefined) throw new SkepError('invalid', `${badPort} is not a port: use 1 to 65535.`);

    const bridge = manager.getLinuxHttpSocketPath();
    const base = baseVisibility(process.env, this.#skepHome, [
      ...this.#programFiles,
      ...(bridge ? [bridge] : []),
    ]);
    const visibility = { ...base, shown: [...base.shown, ...read, ...write] };
    const PATH = pathFolders(env.PATH)
      .map((folder) => visibleName(folder, visibility))
      .join(delimiter);
    const entry = entryScript(
      { file: visibleName(file, visibility), args, env: { ...env, PATH } },
      ports,
      config.socatPath ?? null,
    );
    const filesystem = {
      denyRead: literal([...visibility.hidden, ...shadowedWrites(write, [...base.shown, ...read])]),
      allowRead: literal(visibility.shown),
      allowWrite: literal(write),
      denyWrite: literal([...protect, ...SHARED_SCRATCH]),
    };

    if (process.platform === 'darwin') {
      const network = { ...config.network, allowLocalPorts: ports, allowLocalBinding: listen === true };
      manager.updateConfig({ ...config, network });
    }
    let lease: NetworkLease | undefined;
    try {
      const network = (lease = new NetworkLease(manager, confinement));
      const command = await manager.wrapWithSandbox(entry.script, undefined, { filesystem }, undefined, {
        commandId: network.id,
      });
      return {
        ...launcher(command, bash),
        env: entry.env,
        network,
        release(): void {
          network.end();
          manager.cleanupAfterCommand();
        },
      };
    } catch (error) {
      lease?.end();
      throw new SkepError('invalid', `The sandbox cannot be set up for ${file}: ${messageOf(error)}`);
    }
  }
}
