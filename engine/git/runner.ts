import { addAbortListener } from 'node:events';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { simpleGit } from 'simple-git';
import { SkepError } from '../contract/errors.ts';
import { FIXED_CONFIG, gitEnvironment, type GitConfig } from './environment.ts';
import { GitError, gitWords, withoutCredentials } from './errors.ts';

export interface GitOptions {
  config?: GitConfig;
  env?: Record<string, string>;
  input?: string | Buffer;
  /** Exit codes besides 0 that are an answer rather than a failure. */
  expect?: number[];
  /** Lets git read the owner's global and system settings, which it otherwise never sees. */
  ownerConfig?: boolean;
  /** How long git may print nothing before it is stopped. */
  stallMs?: number;
  /** Git is stopped, and the result is `truncated`, once it has printed more than this. */
  maxBytes?: number;
  /** Stops git, and makes the call reject. */
  signal?: AbortSignal;
  /** Gets git's progress reports as they come. */
  onStderr?: (text: string) => void;
}

export interface GitResult<Output = string> {
  code: number;
  stdout: Output;
  stderr: string;
  truncated: boolean;
}

export interface Identity {
  name: string;
  email: string;
}

const MAX_PROCESSES = 4;
const STALL_MS = 120_000;
/** Older versions ignore the environment variables that turn hooks and the owner's settings off. */
const OLDEST_MINOR_VERSION = 32;

const inTurn = pLimit(MAX_PROCESSES);
/** An agent can configure its clone so that git hangs there, which must not take every place. */
const inWorkspacesTurn = pLimit(MAX_PROCESSES - 1);
/** Starting a process holds the event loop for tens of milliseconds, so each start gets a turn of its own. */
const oneStartATurn = pLimit(1);
let knownVersion: Promise<string> | null = null;

/** Runs git outside the sandbox, so `cwd` must never be an agent's workspace. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const result = await gitBytes(cwd, args, options);
  return { ...result, stdout: result.stdout.toString() };
}

export async function gitBytes(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): Promise<GitResult<Buffer>> {
  await gitVersion();
  return inTurn(async () => {
    await oneStartATurn(() => setImmediate());
    return run(cwd, args, options);
  });
}

/** Counts a git that `start` runs in a workspace toward the same limit. An abort ends the wait for a turn. */
export function takeGitTurn<Result>(start: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const waiting = addAbortListener(signal, () => reject(signal.reason as Error));
    const begin = (): Promise<Result> => {
      waiting[Symbol.dispose]();
      signal.throwIfAborted();
      return start();
    };
    inWorkspacesTurn(() => inTurn(begin)).then(resolve, reject);
  });
}

/** Such as "2.39.5". Rejects, with the remedy, when git is missing or too old. */
export function gitVersion(): Promise<string> {
  knownVersion ??= readVersion().catch((error: unknown) => {
    knownVersion = null;
    throw error;
  });
  return knownVersion;
}

/** The owner's settings whose keys match, as git would see them in `cwd`. Sections and names are in lower case. */
export async function ownerSettings(keys: RegExp, cwd?: string): Promise<Record<string, string[]>> {
  const { stdout } = await git(cwd ?? tmpdir(), ['config', '--list', '--null'], {
    ownerConfig: true,
    // With no folder named, a repository that happens to enclose the temporary folder has no say.
    env: cwd === undefined ? { GIT_DIR: '/dev/null' } : {},
  });
  const settings: Record<string, string[]> = {};
  for (const entry of stdout.split('\0')) {
    const [key = '', ...lines] = entry.split('\n');
    if (keys.test(key)) (settings[key] ??= []).push(lines.length > 0 ? lines.join('\n') : 'true');
  }
  return settings;
}

export async function ownerIdentity(cwd?: string): Promise<Identity | null> {
  const settings = await ownerSettings(/^user\.(name|email)$/, cwd);
  const name = settings['user.name']?.at(-1);
  const email = settings['user.email']?.at(-1);
  return name && email ? { name, email } : null;
}

async function readVersion(): Promise<string> {
  const { stdout } = await inTurn(() => run(tmpdir(), ['version'], {}));
  const [version = 'unknown', major, minor] = /(\d+)\.(\d+)\.\d+/.exec(stdout.toString()) ?? [];
  if (Number(major) > 2 || (Number(major) === 2 && Number(minor) >= OLDEST_MINOR_VERSION)) return version;
  throw new SkepError(
    'unavailable',
    `Skep needs git 2.${OLDEST_MINOR_VERSION} or newer, and found version ${version}. Update it from https://git-scm.com/downloads.`,
  );
}

async function run(cwd: string, args: string[], options: GitOptions): Promise<GitResult<Buffer>> {
  if (!existsSync(cwd)) throw new SkepError('not-found', `The folder ${cwd} does not exist.`);
  options.signal?.throwIfAborted();
  const { config = {}, stallMs = STALL_MS, maxBytes = Infinity } = options;
  const env = { ...gitEnvironment(config, options.ownerConfig ?? false), ...options.env };
  const command = args[0] ?? '';
  const abort = new AbortController();
  const outcome = { code: -1, stdout: Buffer.alloc(0), stderr: '', truncated: false, stalled: false };
  let stallTimer: NodeJS.Timeout | undefined;
  let cancelling: Disposable | undefined;

  function watch(stdout: Readable, stderr: Readable): void {
    const stop = (reason?: 'stalled' | 'truncated'): void => {
      if (reason) outcome[reason] = true;
      abort.abort();
      // A helper that git started may outlive it and hold the pipes open.
      stdout.destroy();
      stderr.destroy();
    };
    let printed = 0;
    stallTimer = setTimeout(() => stop('stalled'), stallMs);
    cancelling = options.signal && addAbortListener(options.signal, () => stop());
    stderr.on('data', (chunk: Buffer) => {
      stallTimer?.refresh();
      options.onStderr?.(chunk.toString());
    });
    stdout.on('data', (chunk: Buffer) => {
      stallTimer?.refresh();
      if ((printed += chunk.length) > maxBytes) stop('truncated');
    });
  }

  try {
    await simpleGit({
      baseDir: cwd,
      abort: abort.signal,
      // Skep chose every setting here, and has already dropped the inherited variables that steer git.
      allowEnvironment: Object.keys(env),
      allowConfig: [...Object.keys(FIXED_CONFIG), ...Object.keys(config), 'skep.defaultbranch'],
      // By default simple-git gives up on the output 50 ms after the exit, which loses some under load.
      completion: { onClose: true, onExit: false },
      // An empty buffer, unlike an empty string, makes it close git's input.
      input: () => (Buffer.isBuffer(options.input) ? options.input : Buffer.from(options.input ?? '')),
      errors: (_error, { exitCode, stdOut, stdErr }) => {
        outcome.code = exitCode;
        outcome.stdout = Buffer.concat(stdOut);
        outcome.stderr = withoutCredentials(Buffer.concat(stdErr).toString(), config);
        // Left in, the output would be copied again and decoded for a result that nobody reads.
        stdOut.length = 0;
        return undefined;
      },
    })
      .env(env)
      .outputHandler((_binary, stdout, stderr) => watch(stdout as Readable, stderr as Readable))
      .raw(args);
  } finally {
    clearTimeout(stallTimer);
    cancelling?.[Symbol.dispose]();
  }
  options.signal?.throwIfAborted();

  const { code, stdout, stderr, truncated, stalled } = outcome;
  if (stalled) throw new GitError(command, `it timed out after ${stallMs / 1000} s with no progress`);
  if (truncated) return { code: 0, stdout: stdout.subarray(0, maxBytes), stderr, truncated };
  if (code === 0 || options.expect?.includes(code)) return { code, stdout, stderr, truncated };
  if (code < 0 && stderr.includes('spawn git ENOENT')) {
    throw new SkepError(
      'unavailable',
      'Git is not installed, or is not on the PATH. Install it from https://git-scm.com/downloads.',
    );
  }
  throw new GitError(command, gitWords(stderr) || (code ? `exit code ${code}` : 'it was killed'));
}
