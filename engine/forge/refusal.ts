import { messageOf } from '../contract/errors.ts';
import { ForgeError, type ForgeFailure } from './forge.ts';

/** An error status from a forge, for callers to whom that status means something more exact. */
export class Refusal extends ForgeError {
  readonly status: number;
  /** What the forge said. */
  readonly words: string;

  constructor(failure: ForgeFailure, message: string, status: number, words: string, lacks?: string) {
    super(failure, message, { lacks });
    this.status = status;
    this.words = words;
  }
}

export function isRefusal(error: unknown, ...statuses: number[]): error is Refusal {
  return error instanceof Refusal && statuses.includes(error.status);
}

export function writeAccessTo(repo: string): string {
  return `write access to ${repo}`;
}

/** A forge says 403 also of a locked issue or an archived repository, which no grant would mend. */
export function accessLackedBy(repo: string | null, words: string): string | undefined {
  const isAboutAccess = /permission|rights|\bwrite/i.test(words) && !/locked|archived/i.test(words);
  return repo && isAboutAccess ? writeAccessTo(repo) : undefined;
}

export function noAnswer({ url }: { url: string }, error: unknown): ForgeError {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const code = (root as NodeJS.ErrnoException).code ?? '';
  const why = (root as Error).name === 'TimeoutError' ? 'the request timed out' : messageOf(root) || code;
  const remedy = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)
    ? 'If it has a private certificate authority, name that certificate in NODE_EXTRA_CA_CERTS.'
    : "Check that the server is running and that the forge's url is right.";
  return new ForgeError('unreachable', `Cannot reach ${url}: ${why}. ${remedy}`, { cause: root });
}
