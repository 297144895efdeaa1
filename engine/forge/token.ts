import { ForgeError } from './forge.ts';

/** Left to fetch, a bad header value would be quoted in the error. */
export function checkedToken(text: string, source: string): string {
  const token = text.trim();
  if (/^[!-~]+$/.test(token)) return token;
  const fault = token === '' ? 'is empty' : 'holds spaces or characters that no token has';
  throw new ForgeError('unauthorized', `The token from ${source} ${fault}. Copy it again.`);
}
