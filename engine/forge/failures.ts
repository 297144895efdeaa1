import { SkepError, messageOf } from '../contract/errors.ts';
import { ForgeError, type ForgeFailure } from './forge.ts';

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

export function headMoved(number: number): ForgeError {
  return new ForgeError(
    'rejected',
    `Pull request #${number} has changed since it was shown. Look at the new commits, then merge again.`,
  );
}

export function closedPull(number: number): ForgeError {
  return new ForgeError('rejected', `Pull request #${number} is closed, so it cannot be merged.`);
}

export function unmergeable(number: number, base: string, obstacle: string): ForgeError {
  return new ForgeError(
    'rejected',
    `Pull request #${number} and ${base} have ${obstacle}. Bring its branch up to date with ${base}, then merge again.`,
  );
}
