import { SecretMask } from '../config/mask.ts';
import { matchOwnRules } from '../git/secret-rules.ts';

/** Credentials that their shape or their place gives away. The group is the secret. */
const TELLTALES = [
  /\b((?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abps]-)[\w-]{20,})/g,
  /\b((?:AKIA|ASIA)[A-Z0-9]{16})\b/g,
  /:\/\/[^\s/:@]{0,200}:([^\s/@]{1,500})@/g,
  /\bauthorization["']?: ?["']?(?:bearer|basic|token) ([\w.~+/=-]{8,})/gi,
  /(?:token|secret|password|api[_-]?key)=["']?([^\s"'&$]{8,})/gi,
];

function hidden(text: string, secret: string): string {
  return text.replace(secret, '•'.repeat(secret.length));
}

/** Masks every secret that Skep has held so far, and whatever looks like one, in text that is about to be stored. */
export function createTextMask(heldNow: () => string[]): (text: string) => string {
  const mask = new SecretMask();
  const added = new Set<string>();
  return (text) => {
    const fresh = heldNow().filter((secret) => !added.has(secret));
    fresh.forEach((secret) => added.add(secret));
    mask.add(fresh);
    const known = mask.push(text) + mask.flush();
    return TELLTALES.reduce(
      (rest, pattern) =>
        rest.replace(pattern, (whole, secret: string) => {
          const at = whole.lastIndexOf(secret);
          return whole.slice(0, at) + hidden(whole.slice(at), secret);
        }),
      matchOwnRules(known).reduce((rest, { value }) => hidden(rest, value), known),
    );
  };
}
