import { execFile } from 'node:child_process';
import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expandTilde } from '../../config/home.ts';
import type { BackendStatus } from '../../contract/app.ts';
import { messageOf, SkepError } from '../../contract/errors.ts';
import type { BackendSettings } from '../../contract/settings.ts';
import { baseEnvironment, proxyEnvironment } from '../../sandbox/environment.ts';
import { findProgram, realPath } from '../../sandbox/programs.ts';
import {
  configuredAccess,
  configuredArguments,
  configuredEnvironment,
  type BackendContext,
} from '../access.ts';
import type { Backend, Launch, Turn } from '../backend.ts';
import { backendFolder, conversationFolder } from '../folders.ts';
import { API_KEY, chooseCredentials, SIGN_IN_HOSTS, type Credentials } from './credentials.ts';
import { readHook } from './hooks.ts';
import { conversationArguments, prepareSession } from './session.ts';

const INSTALL_COMMAND = 'npm install -g @anthropic-ai/claude-code';
const VERSION_TIMEOUT_MS = 10_000;
const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_INSTALLATION_CHECKS: '1',
};

/**
 * Claude Code in its interactive terminal. Each run has a configuration folder of its own, so it can neither
 * read another's transcript nor leave settings for one. Only the sign-in is shared, because its token rotates.
 */
export function createClaudeBackend(id: string, settings: BackendSettings, context: BackendContext): Backend {
  const label = id === 'claude' ? 'Claude Code' : `Claude Code (${id})`;
  const name = expandTilde(settings.command[0]!);
  const root = backendFolder(context.home, id);
  const signInFolder = join(root, 'sign-in');
  /** The CLI's home when it runs outside a run. No run can reach it. */
  const ownHome = join(root, 'home');
  const missing = `Claude Code is not installed: there is no ${name} on your PATH.`;
  const versions = new Map<string, string>();

  async function locate(): Promise<string | null> {
    return findProgram(name, settings.env.PATH ?? (await context.ownerEnv()).PATH, context.home.root);
  }

  async function requireProgram(): Promise<string> {
    const program = await locate();
    if (!program) throw new SkepError('unavailable', `${missing} Install it with: ${INSTALL_COMMAND}`);
    return program;
  }

  async function credentials(): Promise<Credentials | null> {
    const ownerEnv = await context.ownerEnv();
    return chooseCredentials(signInFolder, configuredEnvironment(settings, ownerEnv), ownerEnv);
  }

  async function ownEnvironment(): Promise<Record<string, string>> {
    for (const folder of [ownHome, signInFolder]) await mkdir(folder, { recursive: true, mode: 0o700 });
    const ownerEnv = await context.ownerEnv();
    return {
      ...baseEnvironment(ownerEnv),
      ...proxyEnvironment(ownerEnv),
      ...QUIET,
      HOME: ownHome,
      TMPDIR: ownHome,
      CLAUDE_CODE_TMPDIR: ownHome,
      CLAUDE_CONFIG_DIR: ownHome,
      CLAUDE_SECURESTORAGE_CONFIG_DIR: signInFolder,
    };
  }

  async function nameWithVersion(program: string): Promise<string> {
    const key = `${realPath(program)}@${(await stat(program)).mtimeMs}`;
    if (!versions.has(key)) {
      const options = { cwd: ownHome, env: await ownEnvironment(), timeout: VERSION_TIMEOUT_MS };
      const output = await promisify(execFile)(
        program,
        [...configuredArguments(settings), '--version'],
        options,
      )
        .then(({ stdout }) => stdout)
        .catch(() => '');
      versions.set(key, `Claude Code ${/\d+\.\d+\.\d+/.exec(output)?.[0] ?? '(version unknown)'}`);
    }
    return versions.get(key)!;
  }

  async function status(): Promise<BackendStatus> {
    const common = { id, label, installCommand: null, canSignIn: true, unusedKeyEnv: null };
    const program = await locate();
    if (!program) {
      return {
        ...common,
        state: 'missing',
        detail: missing,
        installCommand: INSTALL_COMMAND,
        canSignIn: false,
      };
    }
    const version = await nameWithVersion(program);
    try {
      const paying = await credentials();
      const unusedKeyEnv = (await context.ownerEnv())[API_KEY] && !paying?.env[API_KEY] ? API_KEY : null;
      if (paying)
        return {
          ...common,
          state: 'ready',
          detail: `${version}, using ${paying.description}.`,
          unusedKeyEnv,
        };
      const detail = `${version} needs a sign-in for Skep, which leaves your own untouched.`;
      return { ...common, state: 'signed-out', detail, unusedKeyEnv };
    } catch (error) {
      return { ...common, state: 'signed-out', detail: messageOf(error) };
    }
  }

  async function launch(turn: Turn): Promise<Launch> {
    const program = await requireProgram();
    const paying = await credentials();
    if (!paying) {
      throw new SkepError(
        'unavailable',
        `${label} is not signed in for Skep. Sign in from Skep's window, or name ${API_KEY} in backends.${id}.pass_env.`,
      );
    }
    const folder = conversationFolder(context.home, id, turn.sessionId);
    const flags = await prepareSession(folder, turn, paying.env[API_KEY]);
    return {
      argv: [
        program,
        ...configuredArguments(settings),
        ...flags,
        ...(turn.model ? [`--model=${turn.model}`] : []),
        ...(await conversationArguments(folder, turn)),
      ],
      env: {
        ...QUIET,
        ...paying.env,
        CLAUDE_CONFIG_DIR: folder,
        CLAUDE_CODE_TMPDIR: join(folder, 'tmp'),
        ...(paying.isSignIn && { CLAUDE_SECURESTORAGE_CONFIG_DIR: signInFolder }),
      },
      access: {
        ...configuredAccess(settings, context.home, program, paying.hosts),
        write: paying.isSignIn ? [folder, signInFolder] : [folder],
      },
    };
  }

  return {
    label,
    status,
    launch,
    readHook,
    async signIn() {
      const program = await requireProgram();
      const access = configuredAccess(settings, context.home, program, SIGN_IN_HOSTS);
      return {
        argv: [program, ...configuredArguments(settings), 'auth', 'login'],
        // The owner follows the printed link: a browser started from here would have the wrong home, and end with it.
        env: { ...(await ownEnvironment()), BROWSER: 'true' },
        cwd: ownHome,
        // On macOS the CLI would use the keychain, which runs cannot reach. Confined, it falls back to a file.
        access:
          process.platform === 'darwin' ? { ...access, write: [ownHome, signInFolder], listen: true } : null,
      };
    },
  };
}
