import { execFile } from 'node:child_process';
import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expandTilde } from '../config/home.ts';
import type { BackendStatus } from '../contract/app.ts';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { CliSettings } from '../contract/settings.ts';
import { baseEnvironment, proxyEnvironment } from '../sandbox/environment.ts';
import { findProgram, realPath } from '../sandbox/programs.ts';
import {
  configuredAccess,
  configuredArguments,
  configuredEnvironment,
  type BackendContext,
} from './access.ts';
import type { Backend, Launch, Turn } from './backend.ts';
import type { Cli, CliSetup } from './cli.ts';
import { backendFolder, conversationFolder, signInFolderOf } from './folders.ts';

const VERSION_TIMEOUT_MS = 15_000;

/**
 * An agent CLI in its interactive terminal. Each run has a folder of its own for it, so it can neither read
 * another's conversation nor leave settings for one. Only the sign-in is shared.
 */
export function createCliBackend(
  cli: Cli,
  id: string,
  settings: CliSettings,
  context: BackendContext,
): Backend {
  const label = id === settings.kind ? cli.name : `${cli.name} (${id})`;
  const name = expandTilde(settings.command[0]!);
  const root = backendFolder(context.home, id);
  const [signInFolder, ownHome] = [signInFolderOf(context.home, id), join(root, 'home')];
  const missing = `${cli.name} is not installed: there is no ${name} on your PATH.`;
  const outputs = new Map<string, Promise<string>>();

  async function locate(): Promise<string | null> {
    return findProgram(name, settings.env.PATH ?? (await context.ownerEnv()).PATH, context.home.root);
  }

  async function requireProgram(): Promise<string> {
    const program = await locate();
    if (!program) throw new SkepError('unavailable', `${missing} Install it with: ${cli.installCommand}`);
    return program;
  }

  async function readSetup(): Promise<CliSetup> {
    for (const folder of [ownHome, signInFolder]) await mkdir(folder, { recursive: true, mode: 0o700 });
    const ownerEnv = await context.ownerEnv();
    const gateway = settings.gateway ? await context.gateway(settings.gateway) : null;
    const configured = configuredEnvironment(settings, ownerEnv);
    return {
      label,
      installation: context.installation,
      ownerEnv,
      configured,
      signInFolder,
      ownHome,
      gateway,
    };
  }

  function ownEnvironment(setup: CliSetup): Record<string, string> {
    return {
      ...baseEnvironment(setup.ownerEnv),
      ...proxyEnvironment(setup.ownerEnv),
      HOME: ownHome,
      TMPDIR: ownHome,
      ...cli.ownEnvironment(setup),
    };
  }

  async function outputOf(program: string, setup: CliSetup, args: string[]): Promise<string> {
    const key = JSON.stringify([realPath(program), (await stat(program)).mtimeMs, args]);
    if (!outputs.has(key)) {
      const options = {
        cwd: ownHome,
        env: ownEnvironment(setup),
        timeout: VERSION_TIMEOUT_MS,
        maxBuffer: 2 ** 24,
      };
      const output = promisify(execFile)(program, [...configuredArguments(settings), ...args], options)
        .then(({ stdout }) => stdout)
        .catch(() => '');
      outputs.set(key, output);
    }
    return outputs.get(key)!;
  }

  async function versionOf(program: string, setup: CliSetup): Promise<string> {
    return /\d+\.\d+\.\d+/.exec(await outputOf(program, setup, ['--version']))?.[0] ?? '(version unknown)';
  }

  async function status({ version = true }: { version?: boolean } = {}): Promise<BackendStatus> {
    const common = {
      id,
      label,
      efforts: cli.efforts,
      installCommand: null,
      canSignIn: false,
      unusedKeyEnv: null,
    };
    const program = await locate();
    if (!program) return { ...common, state: 'missing', detail: missing, installCommand: cli.installCommand };
    const found = { ...common, canSignIn: !settings.gateway };
    try {
      const setup = await readSetup();
      const named = version ? `${cli.name} ${await versionOf(program, setup)}` : cli.name;
      const payment = await cli.pay(setup);
      const { keyVariable } = cli;
      const isUnused = setup.ownerEnv[keyVariable] && !setup.gateway && !payment?.env[keyVariable];
      const unusedKeyEnv = isUnused ? keyVariable : null;
      if (payment)
        return {
          ...found,
          unusedKeyEnv,
          isSignedIn: payment.isSignIn,
          state: 'ready',
          detail: `${named}, using ${payment.description}.`,
        };
      const detail = `${named} needs a sign-in for Skep, which leaves your own untouched.`;
      return { ...found, unusedKeyEnv, state: 'signed-out', detail };
    } catch (error) {
      return { ...found, state: 'signed-out', detail: messageOf(error) };
    }
  }

  async function launch(turn: Turn): Promise<Launch> {
    const program = await requireProgram();
    const setup = await readSetup();
    const payment = await cli.pay(setup);
    if (!payment) {
      throw new SkepError(
        'unavailable',
        `${label} is not signed in for Skep. Sign in from Skep's window, or name ${cli.keyVariable} in backends.${id}.pass_env.`,
      );
    }
    if (cli.unpacksItself) await versionOf(program, setup);
    const folder = conversationFolder(context.home, id, turn.sessionId);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const effort = turn.effort && cli.efforts.includes(turn.effort) ? turn.effort : null;
    const ask = (words: string[]): Promise<string> => outputOf(program, setup, words);
    const {
      args,
      env,
      access = {},
      follow,
    } = await cli.start(setup, { ...turn, effort }, folder, payment, ask);
    const granted = configuredAccess(settings, context.home, program, payment.hosts);
    return {
      argv: [program, ...configuredArguments(settings), ...args],
      env: { ...payment.env, ...env },
      access: {
        ...granted,
        read: [...granted.read, ...(access.read ?? [])],
        write: [folder, ...(payment.isSignIn ? [signInFolder] : []), ...(access.write ?? [])],
        protect: access.protect ?? [],
        needlessHosts: access.needlessHosts,
      },
      follow,
    };
  }

  return {
    label,
    readsItself: cli.readsItself,
    status,
    launch,
    async signIn() {
      const program = await requireProgram();
      const access = configuredAccess(settings, context.home, program, cli.signIn.hosts);
      const { runtime, resources } = context.installation;
      const { script, args } = cli.signIn;
      const command = script
        ? [runtime, join(resources, script)]
        : [program, ...configuredArguments(settings)];
      return {
        argv: [...command, ...args],
        // The owner follows the printed link: a browser started from here would have the wrong home, and end with it.
        env: { BROWSER: 'true', ...ownEnvironment(await readSetup()) },
        cwd: ownHome,
        // On macOS a CLI would use the keychain, which runs cannot reach. Confined, it falls back to a file.
        access:
          process.platform === 'darwin' ? { ...access, write: [ownHome, signInFolder], listen: true } : null,
      };
    },
  };
}
