import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { SkepError } from '../../contract/errors.ts';
import { pickVariables } from '../../sandbox/environment.ts';

export const API_KEY = 'ANTHROPIC_API_KEY';
const API_HOST = 'api.anthropic.com';
/** Where a sign-in is made and renewed. */
export const SIGN_IN_HOSTS = [
  API_HOST,
  'platform.claude.com',
  'console.anthropic.com',
  'claude.ai',
  'claude.com',
];

const GATEWAY_VARIABLES = [
  'ANTHROPIC_BASE_URL',
  'ANTHROPIC_AUTH_TOKEN',
  API_KEY,
  'ANTHROPIC_CUSTOM_HEADERS',
  'ANTHROPIC_MODEL',
  'ANTHROPIC_DEFAULT_OPUS_MODEL',
  'ANTHROPIC_DEFAULT_SONNET_MODEL',
  'ANTHROPIC_DEFAULT_HAIKU_MODEL',
];
const CLOUD_SWITCHES = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];

export interface Credentials {
  /** Completes "Claude Code, using …". */
  description: string;
  /** The configured variables, with what this way of paying adds and without what would override it. */
  env: Record<string, string>;
  hosts: string[];
  isSignIn: boolean;
}

const storedSignIn = z.object({ claudeAiOauth: z.object({ accessToken: z.string().min(1) }) });

async function hasSignIn(folder: string): Promise<boolean> {
  try {
    const file = join(folder, '.credentials.json');
    // Runs can write there, so it may be anything, such as a pipe that would never end.
    const info = await lstat(file);
    if (!info.isFile() || info.size > 1_000_000) return false;
    return storedSignIn.safeParse(JSON.parse(await readFile(file, 'utf8'))).success;
  } catch {
    return false;
  }
}

function modelHost(baseUrl: string | undefined): string {
  if (!baseUrl) return API_HOST;
  const url = URL.parse(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SkepError(
      'invalid',
      'ANTHROPIC_BASE_URL must be an address that starts with http:// or https://.',
    );
  }
  return `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}

/**
 * Chooses how Claude Code pays: Skep's own sign-in, then a gateway, then a key that the owner has named.
 * `configured` holds the backend's `env` and `pass_env`. Null means signed out.
 */
export async function chooseCredentials(
  signInFolder: string,
  configured: Record<string, string>,
  ownerEnv: NodeJS.ProcessEnv,
): Promise<Credentials | null> {
  if (await hasSignIn(signInFolder)) {
    // The CLI prefers a key to a sign-in, and would bill it without a word.
    const env = { ...configured };
    for (const name of [API_KEY, 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN']) delete env[name];
    const hosts = [...SIGN_IN_HOSTS, modelHost(env.ANTHROPIC_BASE_URL)];
    return { description: 'the sign-in that Skep keeps for it', env, hosts, isSignIn: true };
  }

  // The owner's token goes only to the address that it came with, and Anthropic's own address is no gateway.
  const ownerUrl = ownerEnv.ANTHROPIC_BASE_URL;
  const hasGateway =
    !!ownerUrl &&
    URL.parse(ownerUrl)?.hostname !== API_HOST &&
    (configured.ANTHROPIC_BASE_URL ?? ownerUrl) === ownerUrl;
  const env = { ...(hasGateway ? pickVariables(ownerEnv, GATEWAY_VARIABLES) : {}), ...configured };
  if (CLOUD_SWITCHES.some((name) => env[name])) {
    return { description: 'the cloud provider in its settings', env, hosts: [], isSignIn: false };
  }
  const secret = ['ANTHROPIC_AUTH_TOKEN', API_KEY, 'CLAUDE_CODE_OAUTH_TOKEN'].find((name) => env[name]);
  if (!secret) return null;
  if (secret !== API_KEY) delete env[API_KEY];
  const host = modelHost(env.ANTHROPIC_BASE_URL);
  const description = env.ANTHROPIC_BASE_URL ? `the gateway at ${host}` : `the key in ${secret}`;
  return { description, env, hosts: [host], isSignIn: false };
}
