import { ForgeError, type ForgeFailure } from '../forge.ts';
import { accessLackedBy, Refusal } from '../refusal.ts';

export interface Server {
  /** With no slash at the end. */
  url: string;
  tokenSource: string;
}

const MAX_WORDS_LENGTH = 500;

/** `said` is null when the reply was not one of Gitea's own errors. */
export function refusal(server: Server, repo: string, status: number, said: string | null): ForgeError {
  const { url, tokenSource } = server;
  const words = said?.trim().slice(0, MAX_WORDS_LENGTH) ?? '';
  const reason = words ? `: ${words.replace(/\.$/, '')}.` : ` (HTTP ${status}).`;
  const refuse = (failure: ForgeFailure, message: string, lacks?: string): Refusal =>
    new Refusal(failure, message, status, words, lacks);

  if (status === 429) return refuse('busy', `${url} is limiting requests. Try again shortly.`);
  if (status >= 500 || status === 408)
    return refuse('unreachable', `${url} answered with a server error${reason}`);
  if (status === 404) {
    return refuse(
      'missing',
      `The repository ${repo} was not found at ${url}. Check its name, and that the token from ${tokenSource} may see it.`,
    );
  }
  // Gitea reports a failed merge in a shape of its own, and a proxy may be what finds a request too large.
  if (said === null && status !== 409 && status !== 413)
    return notGitea(server, `it answered HTTP ${status}`);
  if (status === 401) {
    return refuse(
      'unauthorized',
      `${url} does not accept the token from ${tokenSource}. It is wrong, expired or revoked: make a new one at ${url}/user/settings/applications.`,
    );
  }
  const scope = /required scope.*?\[([\w: ]+)\]/.exec(words)?.[1];
  if (scope) {
    return refuse(
      'unauthorized',
      `The token from ${tokenSource} lacks the ${scope} scope. Make one with write:repository, write:issue and read:user at ${url}/user/settings/applications.`,
      `the ${scope} scope`,
    );
  }
  if (status === 403) {
    return refuse(
      'unauthorized',
      `The account of the token from ${tokenSource} may not do that in ${repo}${reason}`,
      accessLackedBy(repo, words),
    );
  }
  return refuse('rejected', `${url} refused the request for ${repo}${reason}`);
}

export function notGitea({ url }: Server, evidence: string): ForgeError {
  return new ForgeError(
    'rejected',
    `${url} does not look like a Gitea or Forgejo server: ${evidence}. Set the forge's url to the address of its home page.`,
  );
}
