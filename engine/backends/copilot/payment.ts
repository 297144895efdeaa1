import { omit, omitBy } from 'es-toolkit';
import { z } from 'zod';
import { SkepError } from '../../contract/errors.ts';
import { hostOf } from '../access.ts';
import type { CliSetup, Payment } from '../cli.ts';
import { readJson } from '../run-files.ts';

export const TOKEN = 'COPILOT_GITHUB_TOKEN';
export const PROVIDER_URL = 'COPILOT_PROVIDER_BASE_URL';
export const PROVIDER_KEY = 'COPILOT_PROVIDER_API_KEY';
export const TOKEN_FILE = 'token.json';
export const GITHUB_API_HOST = 'api.github.com';

/** The CLI would sign in with these too, but they are how people hold the tokens that they push with. */
const FORGE_TOKENS = ['GH_TOKEN', 'GITHUB_TOKEN'];
const REMEDY =
  "Sign in from Skep's window with a fine-grained token whose only permission is Copilot Requests.";

const storedToken = z.object({ token: z.string().min(1) });

function withProvider(description: string, env: Record<string, string>): Payment {
  const address = env[PROVIDER_URL]!;
  if (!/^https?:$/.test(URL.parse(address)?.protocol ?? ''))
    throw new SkepError('invalid', `${PROVIDER_URL} must start with http:// or https://.`);
  return { description, env: { ...env, COPILOT_OFFLINE: 'true' }, hosts: [hostOf(address)], isSignIn: false };
}

/** Every other kind of token, that of the CLI's own `login` included, can carry the `repo` scope. */
function refuseUnsafe(token: string, source: string, ownerEnv: NodeJS.ProcessEnv): void {
  const twin = FORGE_TOKENS.find((name) => ownerEnv[name]?.trim() === token);
  const isFineGrained = /^github_pat_\w+$/.test(token);
  if (isFineGrained && !twin) return;
  const fault = isFineGrained ? `is also your ${twin}` : 'is not a fine-grained token';
  throw new SkepError(
    'refused',
    `The token in ${source} ${fault}, so an agent might write to your repositories with it. ${REMEDY}`,
  );
}

export async function pay({
  gateway,
  configured,
  signInFolder,
  ownerEnv,
}: CliSetup): Promise<Payment | null> {
  const env = omit(configured, [TOKEN, ...FORGE_TOKENS]) as Record<string, string>;
  const withoutProvider = omitBy(env, (_value, name) =>
    /^COPILOT_(PROVIDER_(?!MAX_|MODEL_ID)|OFFLINE)/.test(name),
  ) as Record<string, string>;
  if (gateway) {
    return withProvider(`the gateway ${gateway.name}`, {
      ...withoutProvider,
      COPILOT_PROVIDER_TYPE: 'openai',
      COPILOT_PROVIDER_WIRE_API: env.COPILOT_PROVIDER_WIRE_API ?? 'completions',
      [PROVIDER_URL]: `${gateway.url}/v1`,
      ...(gateway.key && { [PROVIDER_KEY]: gateway.key }),
    });
  }
  const stored = storedToken.safeParse(await readJson(signInFolder, TOKEN_FILE)).data?.token;
  if (!stored && env[PROVIDER_URL]) return withProvider(`the provider in ${PROVIDER_URL}`, env);
  const token = stored ?? configured[TOKEN]?.trim();
  if (!token) {
    const offered = FORGE_TOKENS.find((name) => configured[name]);
    if (offered) throw new SkepError('refused', `Skep never hands ${offered} to an agent. ${REMEDY}`);
    return null;
  }
  refuseUnsafe(token, stored ? "Skep's sign-in" : TOKEN, ownerEnv);
  return {
    description: stored ? 'the token that Skep keeps for it' : `the token in ${TOKEN}`,
    env: { ...withoutProvider, [TOKEN]: token },
    hosts: [GITHUB_API_HOST, '*.githubcopilot.com'],
    // The token does not rotate, so no run needs the folder.
    isSignIn: false,
  };
}
