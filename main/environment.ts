import { setTimeout as delay } from 'node:timers/promises';
import { app } from 'electron';

const SHELL_PATIENCE_MS = 10_000;

/**
 * An app opened from the dock or a menu gets none of the PATH and tokens that the owner's shell files set,
 * so the login shell is asked for them. One started from a terminal has them already.
 */
export async function ownerEnvironment(): Promise<NodeJS.ProcessEnv> {
  if (!app.isPackaged || process.env.TERM || process.platform === 'win32') return process.env;
  const { shellEnv } = await import('shell-env');
  const fromShell: NodeJS.ProcessEnv = await Promise.race([
    shellEnv().catch(() => ({})),
    delay(SHELL_PATIENCE_MS, {}, { ref: false }),
  ]);
  const PATH = [fromShell.PATH, process.env.PATH].filter(Boolean).join(':');
  return { ...fromShell, ...process.env, PATH };
}
