import { z } from 'zod';
import { SkepError } from '../../contract/errors.ts';
import { hostOf, type Gateway } from '../access.ts';
import type { CliSetup, Payment } from '../cli.ts';
import { readJson, removeMatches, replaceJson } from '../run-files.ts';

export const API_KEY = 'GEMINI_API_KEY';
export const AUTH_TYPE = 'GEMINI_CLI_AUTH_OVERRIDE';
export const GOOGLE_SIGN_IN = 'oauth-personal';
export const SIGN_IN_HOSTS = ['oauth2.googleapis.com', 'cloudcode-pa.googleapis.com'];

const CREDENTIALS = '.gemini/oauth_creds.json';
/** Without it the CLI asks one more host for the account's name. */
const ACCOUNTS = '.gemini/google_accounts.json';
/** All are set, because a repository's `.gemini/.env` fills in any variable that is not. */
const ADDRESSES = {
  GOOGLE_GEMINI_BASE_URL: 'https://generativelanguage.googleapis.com',
  CODE_ASSIST_ENDPOINT: 'https://cloudcode-pa.googleapis.com',
  GOOGLE_VERTEX_BASE_URL: '',
};
const GATEWAYS_THAT_FIT: Gateway['kind'][] = ['litellm', 'compatible'];

const storedSignIn = z.object({ refresh_token: z.string().min(1) });

function withKey(description: string, env: Record<string, string>): Payment {
  const address = env.GOOGLE_GEMINI_BASE_URL!;
  if (!/^https?:$/.test(URL.parse(address)?.protocol ?? ''))
    throw new SkepError('invalid', 'GOOGLE_GEMINI_BASE_URL must start with http:// or https://.');
  return {
    description,
    env: { ...env, [AUTH_TYPE]: 'gemini-api-key' },
    hosts: [hostOf(address)],
    isSignIn: false,
  };
}

export async function pay({ gateway, configured, signInFolder }: CliSetup): Promise<Payment | null> {
  const env = { ...ADDRESSES, ...configured } as Record<string, string>;
  if (gateway) {
    if (!GATEWAYS_THAT_FIT.includes(gateway.kind)) {
      throw new SkepError(
        'invalid',
        `Gemini CLI speaks only Google's API, which the gateway "${gateway.name}" does not serve. Put LiteLLM in front of it, or use another CLI.`,
      );
    }
    // The CLI will not start without a key.
    const route = { GOOGLE_GEMINI_BASE_URL: gateway.url, [API_KEY]: gateway.key ?? 'none' };
    return withKey(`the gateway ${gateway.name}`, { ...env, ...route });
  }
  if (storedSignIn.safeParse(await readJson(signInFolder, CREDENTIALS)).success) {
    delete env[API_KEY];
    return {
      description: 'the Google sign-in that Skep keeps for it',
      env: { ...env, [AUTH_TYPE]: GOOGLE_SIGN_IN },
      hosts: SIGN_IN_HOSTS,
      // Runs get a copy, so none of them needs the folder.
      isSignIn: false,
    };
  }
  return env[API_KEY] ? withKey(`the key in ${API_KEY}`, env) : null;
}

/** Google does not rotate a refresh token, so each run can renew a copy of its own without harm to the others. */
export async function lendSignIn(
  { signInFolder }: CliSetup,
  folder: string,
  payment: Payment,
): Promise<void> {
  for (const file of [CREDENTIALS, ACCOUNTS]) {
    const content = payment.env[AUTH_TYPE] === GOOGLE_SIGN_IN && (await readJson(signInFolder, file));
    if (content) await replaceJson(folder, file, content);
  }
}

export function takeBackSignIn(folder: string): Promise<void> {
  return removeMatches(folder, CREDENTIALS);
}
