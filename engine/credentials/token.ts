import { SkepError } from '../contract/errors.ts';

/** Checked before use, because fetch would quote a bad header value in its error. */
export function isToken(text: string): boolean {
  return /^[!-~]+$/.test(text);
}

export function tokenInVariable(env: NodeJS.ProcessEnv, variable: string): string {
  const token = env[variable]?.trim();
  if (token && isToken(token)) return token;
  const cause = token ? 'holds spaces or other characters that no token has' : 'is not set';
  throw new SkepError(
    'invalid',
    `The environment variable ${variable} ${cause}. Put the forge's access token in it and start Skep again.`,
  );
}
