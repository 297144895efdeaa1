import { SkepError } from '../contract/errors.ts';

/** What `git check-ref-format` refuses. In a refspec, several of these would change its meaning. */
const MALFORMED = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|\/\.|\.lock(\/|$)|[/.]$/u;

export function checkedRef(ref: string): string {
  if (ref.startsWith('refs/') && !MALFORMED.test(ref)) return ref;
  throw new SkepError('invalid', `"${ref}" is not a name that git allows for a branch or ref.`);
}

export function branchRef(branch: string): string {
  return checkedRef(`refs/heads/${branch}`);
}
