import { SkepError, messageOf } from '../contract/errors.ts';
import { ForgeError, type ForgeFailure, type ItemKey } from './forge.ts';

/** Gives any other error, such as one from git, the shape that a forge promises. */
export function asForgeError(error: unknown, failure: ForgeFailure): ForgeError {
  if (error instanceof ForgeError) return error;
  const hopeless = error instanceof SkepError && (error.code === 'invalid' || error.code === 'not-found');
  return new ForgeError(hopeless ? 'rejected' : failure, messageOf(error), { cause: error });
}

export function missingBranch(repo: string, branch: string): ForgeError {
  return new ForgeError('missing', `${repo} has no branch named ${branch}.`);
}

export function divergedBranch(branch: string): ForgeError {
  return new ForgeError(
    'rejected',
    `The branch ${branch} has commits that this change lacks, and Skep never overwrites commits.`,
  );
}

export function headMoved(number: number, action: 'merge' | 'update' = 'merge'): ForgeError {
  return new ForgeError(
    'rejected',
    `Pull request #${number} has changed since it was shown. Look at the new commits, then ${action} again.`,
  );
}

export function closedPull(number: number, action: 'merged' | 'updated' = 'merged'): ForgeError {
  return new ForgeError('rejected', `Pull request #${number} is closed, so it cannot be ${action}.`);
}

export function unmergeable(number: number, base: string, obstacle: string): ForgeError {
  return new ForgeError(
    'rejected',
    `Pull request #${number} and ${base} have ${obstacle}. Bring its branch up to date with ${base}, then merge again.`,
  );
}

export function updateConflicts(number: number, base: string): ForgeError {
  return new ForgeError(
    'rejected',
    `Pull request #${number} and ${base} have conflicts, which have to be resolved in its branch.`,
  );
}

export function methodNotAllowed(repo: string, method: string, allowed: string[]): ForgeError {
  return new ForgeError(
    'rejected',
    `${repo} does not allow the ${method} method here. Set its merge method to ${allowed.join(' or ') || 'one that it allows'}.`,
  );
}

export function missingItem({ repo }: { repo: string }, { kind, number }: ItemKey): ForgeError {
  return new ForgeError('missing', `${repo} has no ${kind === 'pr' ? 'pull request' : 'issue'} #${number}.`);
}

export function emptyRepository(repo: string): ForgeError {
  return new ForgeError('rejected', `The repository ${repo} is empty. Push a first commit to it.`);
}

/** What kind of failure came out of a forge. A credential that is not to be had passes through as `invalid`. */
export function failureOf(error: unknown): ForgeFailure {
  if (error instanceof ForgeError) return error.failure;
  return error instanceof SkepError && error.code === 'invalid' ? 'unauthorized' : 'rejected';
}

/** Whether a failure of this kind ends without the owner. */
export function isPassing(failure: string | null): boolean {
  return failure === 'unreachable' || failure === 'busy' || failure === 'limited';
}
