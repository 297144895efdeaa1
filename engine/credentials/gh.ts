import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';
import { SkepError } from '../contract/errors.ts';
import { isToken } from './token.ts';

/** Long enough for the owner to unlock the keyring that gh keeps its token in. */
const TIMEOUT_MS = 60_000;

function findGh(env: NodeJS.ProcessEnv): Promise<string | null> {
  return which('gh', { path: env.PATH ?? env.Path ?? '', nothrow: true });
}

/** Null when gh fails. Its error is dropped, because it carries what gh printed. */
async function ask(gh: string, args: string[], env: NodeJS.ProcessEnv): Promise<string | null> {
  const quiet = { ...env, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false' };
  try {
    const options = { env: quiet, timeout: TIMEOUT_MS, windowsHide: true };
    return (await promisify(execFile)(gh, args, options)).stdout.trim() || null;
  } catch {
    return null;
  }
}

export async function ghToken(url: string, env: NodeJS.ProcessEnv): Promise<string> {
  const { host } = new URL(url);
  const gh = await findGh(env);
  if (!gh) {
    throw new SkepError(
      'invalid',
      `The gh command is not on your PATH. Install it, or sign in to ${host} another way.`,
    );
  }
  const token = await ask(gh, ['auth', 'token', `--hostname=${host}`], env);
  if (token && isToken(token)) return token;
  throw new SkepError(
    'invalid',
    `The gh command is not signed in to ${host}. Run \`gh auth login --hostname ${host}\` in a terminal.`,
  );
}

/** Read from gh's own settings, so nothing is sent to an address that the owner is still typing. */
export async function ghLogin(
  url: string,
  env: NodeJS.ProcessEnv,
): Promise<{ installed: boolean; login: string | null }> {
  const gh = await findGh(env);
  const login = gh && (await ask(gh, ['config', 'get', 'user', `--host=${new URL(url).host}`], env));
  return { installed: gh !== null, login };
}
