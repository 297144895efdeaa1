import { statSync } from 'node:fs';
import { SkepError } from '../../contract/errors.ts';
import { findProgram } from '../../sandbox/programs.ts';
import { INSIDE_ENTRY } from '../../sandbox/entry-script.ts';
import type { NetworkLease } from '../../sandbox/network-lease.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import {
  endTrees,
  endWindowsTree,
  MARKER_VARIABLE,
  markerValue,
  TAG_VARIABLE,
  tagged,
} from '../process-tree.ts';
import type { ProcessSpec } from '../processes.ts';

/** Linux's limit on one argument or variable, less room for a variable's name. */
const LONGEST_ARGUMENT = 128 * 1024 - 64;

/** A spec, checked and wrapped, ready for the operating system. */
export interface Command {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  tag: string;
  /** Bubblewrap gives it a session of its own, and takes every process inside with it when it ends. */
  isInBubblewrap: boolean;
  /** Only when it is confined. */
  network?: NetworkLease;
  /** Call once, when it has ended or will not start. */
  release(): void;
}

function check({ argv, cwd, env }: ProcessSpec): void {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SkepError('not-found', `Cannot run ${argv[0]}: the folder ${cwd} does not exist.`);
  }
  for (const text of [...argv, ...Object.entries(env).flat()]) {
    if (text.includes('\0') || Buffer.byteLength(text) > LONGEST_ARGUMENT) {
      throw new SkepError(
        'invalid',
        `Cannot run ${argv[0]}: an argument or variable holds a NUL character or is over 128 KB. Pass it in a file.`,
      );
    }
  }
}

export async function prepareCommand(spec: ProcessSpec, tag: string, sandbox: Sandbox): Promise<Command> {
  check(spec);
  const [name = '', ...args] = spec.argv;
  const file = await findProgram(name, spec.env.PATH, spec.cwd);
  if (!file) {
    throw new SkepError(
      'not-found',
      `Cannot run "${name}": there is no such program, or it is not executable. Install it, or give its full path.`,
    );
  }
  const env = { ...spec.env, [MARKER_VARIABLE]: markerValue(spec.marker), [TAG_VARIABLE]: tag };
  const plain = { file, args, env, cwd: spec.cwd, tag, isInBubblewrap: false, release(): void {} };
  if (!spec.confinement) return plain;
  const wrapped = await sandbox.wrap({ file, args, env }, spec.confinement);
  return { ...plain, ...wrapped, isInBubblewrap: process.platform === 'linux' };
}

/** Ends all that the command started. `pid` leads its session, and is running or has only just exited. */
export function endCommand(command: Command, pid: number, hasExited: boolean): Promise<void> {
  if (process.platform === 'win32') return hasExited ? Promise.resolve() : endWindowsTree(pid);
  const isTagged = tagged(command.tag);
  return endTrees(
    (row) => row.pid === pid || row.session === pid || isTagged(row),
    // SIGTERM to bubblewrap would kill the program before it could save its work.
    (row) => !command.isInBubblewrap || row.environment.includes(INSIDE_ENTRY),
  );
}
