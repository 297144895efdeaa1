import { existsSync } from 'node:fs';
import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitConfig } from '../../git/environment.ts';
import { GitError } from '../../git/errors.ts';
import { someNames } from '../../git/merge.ts';
import type { Mirror } from '../../git/mirror.ts';
import { branchRef } from '../../git/refs.ts';
import { ownerSettings } from '../../git/runner.ts';
import { ForgeError } from '../forge.ts';
import type { OwnerRepository } from './repository.ts';

export interface Move {
  branch: string;
  from: string;
  /** A commit in the mirror that contains `from`. */
  to: string;
}

const UNFINISHED: Record<string, string> = {
  MERGE_HEAD: 'A merge',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
  sequencer: 'A cherry-pick or revert',
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase or "git am"',
};

/** Stopping git part-way through a checkout would leave the owner's files half changed. */
const CHECKOUT_STALL_MS = 30 * 60_000;

/** The only change that Skep ever makes to the owner's repository. */
export async function fastForward(repository: OwnerRepository, mirror: Mirror, move: Move): Promise<void> {
  const { branch, from, to } = move;
  await refuseIfRebasing(repository, branch);
  const checkout = await checkoutOf(repository, branch);
  if (checkout) await refuseIfUnclean(repository, checkout);

  const config: GitConfig = {
    ...(await configuredHooksOff(checkout ?? repository.path)),
    [`branch.${branch}.mergeOptions`]: '',
    'submodule.recurse': 'false',
    // Version 2 lets a fetch ask for a commit that no ref names.
    'protocol.version': '2',
    'protocol.file.allow': 'always',
  };
  const objectsOnly = ['--no-tags', '--no-prune', '--no-recurse-submodules', '--no-write-fetch-head'];
  await repository.git(['fetch', '--progress', ...objectsOnly, '--', mirror.path, to], { config });

  try {
    if ((await checkoutOf(repository, branch)) !== checkout) throw changedMeanwhile(branch);
    if (checkout) {
      const careful = ['--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures', '--no-stat'];
      await repository.git(
        ['merge', '--ff-only', ...careful, to],
        { config, stallMs: CHECKOUT_STALL_MS },
        checkout,
      );
    } else {
      await repository.git(['update-ref', '-m', 'Skep: fast-forward', branchRef(branch), to, from], {
        config,
      });
    }
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (/Not possible to fast-forward|but expected/.test(error.words)) throw changedMeanwhile(branch);
    const lock = /Unable to create '(.*\.lock)': File exists/.exec(error.words)?.[1];
    if (lock) {
      throw new ForgeError(
        'busy',
        `Another git is at work in ${repository.path}. If none is running, delete ${lock}.`,
      );
    }
    if (/untracked/.test(error.words)) {
      const names = /: (.*?)(?: Please | Aborting|$)/.exec(error.words)?.[1] ?? error.words;
      throw refusal(
        `The merge would overwrite untracked or ignored files in ${checkout}: ${names}. Move them away`,
      );
    }
    throw new ForgeError('rejected', `Git could not move ${branch} in ${repository.path}: ${error.words}`);
  }
}

function refusal(causeAndRemedy: string): ForgeError {
  return new ForgeError('rejected', `${causeAndRemedy}, then merge again.`);
}

function changedMeanwhile(branch: string): ForgeError {
  return new ForgeError('busy', `${branch} changed during the merge, so nothing was merged. Try again.`);
}

/** The worktree in which the branch is checked out. */
async function checkoutOf(repository: OwnerRepository, branch: string): Promise<string | null> {
  const { stdout } = await repository.git(['worktree', 'list', '--porcelain']);
  const entries = stdout.split('\n\n').map((entry) => entry.split('\n'));
  const paths = entries
    .filter((lines) => lines.includes(`branch ${branchRef(branch)}`))
    .map((lines) => lines[0]!.slice('worktree '.length));
  const [path = null, another] = paths;
  if (another)
    throw refusal(`${branch} is checked out in both ${path} and ${another}. Switch one to another branch`);
  if (path === null) return null;
  if (!existsSync(path)) {
    throw refusal(
      `${branch} is checked out in ${path}, which is gone. Bring it back or run "git worktree prune"`,
    );
  }
  // Where the git folder is kept apart from the files, as in a submodule, git lists that folder instead.
  return existsSync(join(path, '.git')) ? path : repository.path;
}

/** A rebase detaches HEAD, so the branch seems free; but finishing or aborting it would undo the merge. */
async function refuseIfRebasing(repository: OwnerRepository, branch: string): Promise<void> {
  const { commonDir } = await repository.locate();
  const linked = await readdir(join(commonDir, 'worktrees')).catch(() => []);
  for (const gitDir of [commonDir, ...linked.map((name) => join(commonDir, 'worktrees', name))]) {
    for (const state of ['rebase-merge', 'rebase-apply']) {
      const rebasing = await readFile(join(gitDir, state, 'head-name'), 'utf8').catch(() => '');
      if (rebasing.trim() === branchRef(branch)) {
        throw refusal(`A rebase of ${branch} is in progress in ${repository.path}. Finish or abort it`);
      }
    }
  }
}

async function refuseIfUnclean(repository: OwnerRepository, checkout: string): Promise<void> {
  const gitDir = (await repository.git(['rev-parse', '--absolute-git-dir'], {}, checkout)).stdout.slice(
    0,
    -1,
  );
  for (const [marker, what] of Object.entries(UNFINISHED)) {
    if (existsSync(join(gitDir, marker)))
      throw refusal(`${what} is in progress in ${checkout}. Finish or abort it`);
  }
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=no',
    '--ignore-submodules=all',
  ];
  const changed = (await repository.git(status, {}, checkout)).stdout.split('\0').filter(Boolean);
  if (changed.length > 0) {
    const names = someNames(changed.map((entry) => entry.slice('XY '.length)));
    throw refusal(`${checkout} has uncommitted changes to ${names}. Commit or stash them`);
  }
}

/** Recent versions of git also take hooks from the settings, and core.hooksPath does not turn those off. */
async function configuredHooksOff(folder: string): Promise<GitConfig> {
  const keys = Object.keys(await ownerSettings(/^hook\..+\.event$/, folder));
  return Object.fromEntries(keys.map((key) => [key.replace(/event$/, 'enabled'), 'false']));
}
