import { omit } from 'es-toolkit';
import { z } from 'zod';
import { SkepError } from '../../contract/errors.ts';
import { pickVariables } from '../../sandbox/environment.ts';
import { hostOf, type Gateway } from '../access.ts';
import type { CliSetup, Payment } from '../cli.ts';
import { readJson } from '../run-files.ts';

export const API_KEY = 'ANTHROPIC_API_KEY';
export const API_HOST = 'api.anthropic.com';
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
export const CLOUD_SWITCHES = [
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX',
  'CLAUDE_CODE_USE_FOUNDRY',
];
const SECRETS = ['ANTHROPIC_AUTH_TOKEN', API_KEY, 'CLAUDE_CODE_OAUTH_TOKEN'];

const storedSignIn = z.object({ claudeAiOauth: z.object({ accessToken: z.string().min(1) }) });

function modelHost(baseUrl: string | undefined): string {
  if (!baseUrl) return API_HOST;
  const url = URL.parse(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SkepError(
      'invalid',
      'ANTHROPIC_BASE_URL must be an address that starts with http:// or https://.',
    );
  }
  return hostOf(baseUrl);
}

function throughGateway({ name, url, key }: Gateway, configured: Record<string, string>): Payment {
  // With no token at all the CLI would ask for a sign-in, even of a server that wants none.
  const env = {
    ...omit(configured, [...SECRETS, ...CLOUD_SWITCHES]),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_AUTH_TOKEN: key ?? 'none',
  };
  return { description: `the gateway "${name}"`, env, hosts: [hostOf(url)], isSignIn: false };
}

/** The backend's gateway, then Skep's own sign-in, then a gateway in the owner's environment or a key that they have named. */
export async function pay({
  gateway,
  signInFolder,
  configured,
  ownerEnv,
}: CliSetup): Promise<Payment | null> {
  if (gateway) return throughGateway(gateway, configured);
  if (storedSignIn.safeParse(await readJson(signInFolder, '.credentials.json')).success) {
    // The CLI prefers a key to a sign-in, and would bill it without a word.
    const env: Record<string, string> = omit(configured, SECRETS);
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
  const secret = SECRETS.find((name) => env[name]);
  if (!secret) return null;
  if (secret !== API_KEY) delete env[API_KEY];
  const host = modelHost(env.ANTHROPIC_BASE_URL);
  const description = env.ANTHROPIC_BASE_URL ? `the gateway at ${host}` : `the key in ${secret}`;
  return { description, env, hosts: [host], isSignIn: false };
}
