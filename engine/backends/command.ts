import { isAbsolute } from 'node:path';
import { expandTilde } from '../config/home.ts';
import { SkepError } from '../contract/errors.ts';
import type { BackendSettings } from '../contract/settings.ts';
import { findProgram } from '../sandbox/programs.ts';
import {
  configuredAccess,
  configuredArguments,
  configuredEnvironment,
  type BackendContext,
} from './access.ts';
import type { Backend } from './backend.ts';

/** Any program that works in its current folder and exits 0 when it is done. */
export function createCommandBackend(
  id: string,
  settings: BackendSettings,
  context: BackendContext,
): Backend {
  const name = expandTilde(settings.command[0]!);
  // Such as ./scripts/agent, which exists only once there is a workspace.
  const isInWorkspace = /[/\\]/.test(name) && !isAbsolute(name);
  const missing = `Cannot find the program ${name}, or it is not executable. Install it, or give its full path in backends.${id}.command.`;

  async function locate(): Promise<string | null> {
    return findProgram(name, settings.env.PATH ?? (await context.ownerEnv()).PATH, context.home.root);
  }

  return {
    label: id,
    readsItself: [],
    async status() {
      const program = isInWorkspace ? `${name} in the repository` : await locate();
      return {
        id,
        label: id,
        state: program ? 'ready' : 'missing',
        detail: program ? `Runs ${program}.` : missing,
        installCommand: null,
        canSignIn: false,
        efforts: [],
        unusedKeyEnv: null,
      };
    },
    async launch() {
      const program = isInWorkspace ? null : await locate();
      if (!program && !isInWorkspace) throw new SkepError('unavailable', missing);
      return {
        argv: [program ?? name, ...configuredArguments(settings)],
        env: configuredEnvironment(settings, await context.ownerEnv()),
        access: configuredAccess(settings, context.home, program),
      };
    },
  };
}
