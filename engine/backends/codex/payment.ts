import { lstat, rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { omit } from 'es-toolkit';
import { z } from 'zod';
import { SkepError } from '../../contract/errors.ts';
import { hostOf } from '../access.ts';
import type { CliSetup, Payment } from '../cli.ts';
import { readJson } from '../run-files.ts';

export const API_KEY = 'OPENAI_API_KEY';
export const BASE_URL = 'OPENAI_BASE_URL';
const CHATGPT_HOST = 'chatgpt.com';
export const SIGN_IN_HOSTS = [CHATGPT_HOST, 'auth.openai.com'];
const SIGN_IN_FILE = 'auth.json';
const OPENAI_URL = 'https://api.openai.com/v1';
const OVERRIDES = [API_KEY, BASE_URL, 'CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'];

const storedSignIn = z.object({
  auth_mode: z.literal('chatgpt').nullish(),
  tokens: z.object({ access_token: z.string().min(1), refresh_token: z.string().min(1) }),
});

async function holdsSignIn(folder: string): Promise<boolean> {
  return storedSignIn.safeParse(await readJson(folder, SIGN_IN_FILE)).success;
}

/**
 * `codex login` runs unconfined, so it writes in its own home, where no run can have left a link for it to follow.
 * The file is moved and not copied, since only one copy of a token that rotates stays good.
 */
async function adoptSignIn({ ownHome, signInFolder }: CliSetup): Promise<void> {
  if (!(await holdsSignIn(ownHome))) return;
  const shared = join(signInFolder, SIGN_IN_FILE);
  if ((await lstat(shared).catch(() => null))?.isDirectory()) await rm(shared, { recursive: true });
  await rename(join(ownHome, SIGN_IN_FILE), shared).catch((error: NodeJS.ErrnoException) => {
    // Another caller has just moved it.
    if (error.code !== 'ENOENT') throw error;
  });
}

/** Codex follows the link to save a renewed token, and reads it again when its own is refused. */
export async function linkSignIn(setup: CliSetup, folder: string, { isSignIn }: Payment): Promise<void> {
  const link = join(folder, SIGN_IN_FILE);
  await rm(link, { force: true, recursive: true });
  if (isSignIn) await symlink(join(setup.signInFolder, SIGN_IN_FILE), link);
}

/** Unless it is the sign-in, the result's variables hold BASE_URL, and API_KEY if there is a key. */
export async function pay(setup: CliSetup): Promise<Payment | null> {
  const { gateway, configured } = setup;
  const rest = omit(configured, OVERRIDES);
  const byKey = (description: string, url: string, key: string | null): Payment => ({
    description,
    env: { ...rest, [BASE_URL]: url, ...(key && { [API_KEY]: key }) },
    hosts: [hostOf(url)],
    isSignIn: false,
  });
  if (gateway) return byKey(`the gateway ${gateway.name}`, `${gateway.url}/v1`, gateway.key);

  await adoptSignIn(setup);
  if (await holdsSignIn(setup.signInFolder)) {
    const description = 'the ChatGPT sign-in that Skep keeps for it';
    return { description, env: rest, hosts: [CHATGPT_HOST], isSignIn: true };
  }

  const key = configured[API_KEY]?.trim();
  if (!key) return null;
  const url = configured[BASE_URL] ?? OPENAI_URL;
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new SkepError('invalid', `${BASE_URL} must be an address that starts with http:// or https://.`);
  return byKey(`the key in ${API_KEY}`, url, key);
}
