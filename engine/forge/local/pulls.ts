import { commitTree, tryMerge } from '../../git/merge.ts';
import type { Mirror } from '../../git/mirror.ts';
import { branchRef, checkedRef } from '../../git/refs.ts';
import { ownerIdentity } from '../../git/runner.ts';
import {
  closedPull,
  divergedBranch,
  headMoved,
  missingBranch,
  unmergeable,
  updateConflicts,
} from '../failures.ts';
import { ForgeError } from '../forge.ts';
import { fastForward } from './fast-forward.ts';
import type { LocalItem, LocalRecords } from './records.ts';
import type { OwnerRepository } from './repository.ts';

const FALLBACK_AUTHOR = { name: 'Skep', email: 'skep@localhost' };

/** Apart from refs/heads, which holds the mirror's copies of the owner's branches. */
function pushedRef(branch: string): string {
  return checkedRef(`refs/pushed/${branch}`);
}

/** Pushed branches and their pull requests. The caller runs one method at a time. */
export class LocalPulls {
  readonly #records: LocalRecords;
  readonly #repository: OwnerRepository;
  readonly #mirror: Mirror;
  readonly #trials = new Map<number, { commits: string; mergeable: boolean | null }>();

  constructor(records: LocalRecords, repository: OwnerRepository, mirror: Mirror) {
    this.#records = records;
    this.#repository = repository;
    this.#mirror = mirror;
  }

  /** As of the last `refresh`. */
  mergeable(pull: LocalItem): boolean | null {
    return pull.state === 'open' ? (this.#trials.get(pull.number)?.mergeable ?? null) : null;
  }

  /** A head that the base contains is merged, whether by the owner's hand or by a merge that a crash cut short. */
  async refresh(pull: LocalItem): Promise<void> {
    if (pull.kind !== 'pr' || pull.state !== 'open') return;
    const base = await this.#repository.tip(pull.baseRef!);
    const head = pull.headSha!;
    const commits = `${base} ${head}`;
    if (this.#trials.get(pull.number)?.commits === commits) return;

    let mergeable: boolean | null = false;
    if (base !== null) {
      try {
        if (await this.#mirror.isAncestor(head, base)) return this.#records.recordMerge(pull);
        mergeable =
          (await this.#mirror.isAncestor(base, head)) ||
          (await tryMerge(this.#mirror, base, head)).tree !== null;
      } catch {
        // One pull request that git cannot judge must not stop the rest from being read. Merging it names the cause.
        mergeable = null;
      }
    }
    this.#trials.set(pull.number, { commits, mergeable });
  }

  async fetchBranch(branch: string): Promise<string> {
    const pushed = await this.#mirror.resolve(pushedRef(branch));
    if (!pushed) return this.#repository.fetch(branch);
    await this.#mirror.setRef(branchRef(branch), pushed);
    return pushed;
  }

  async push(branch: string, sha: string): Promise<void> {
    let head = await this.#mirror.commit(sha);
    const previous = await this.#mirror.resolve(pushedRef(branch));
    if (previous === null) {
      if ((await this.#repository.branches()).includes(branch)) {
        throw new ForgeError(
          'rejected',
          `${this.#repository.path} has its own branch named ${branch}, which Skep changes only by a merge. Rename that branch.`,
        );
      }
    } else if (await this.#mirror.isAncestor(head, previous)) head = previous;
    else if (!(await this.#mirror.isAncestor(previous, head))) throw divergedBranch(branch);

    await this.#mirror.setRef(pushedRef(branch), head);
    for (const pull of this.#records.openPulls()) {
      if (pull.headRef === branch && pull.headSha !== head)
        this.#records.update(pull.number, { headSha: head });
    }
  }

  async deleteBranch(branch: string, sha: string): Promise<void> {
    if ((await this.#mirror.resolve(pushedRef(branch))) === sha)
      await this.#mirror.deleteRef(pushedRef(branch));
  }

  async open({
    title,
    body,
    head,
    base,
  }: {
    title: string;
    body: string;
    head: string;
    base: string;
  }): Promise<LocalItem> {
    const headSha = await this.#mirror.resolve(pushedRef(head));
    if (!headSha) throw missingBranch(this.#repository.path, head);
    const twin = this.#records.openPulls().find((pull) => pull.headRef === head && pull.baseRef === base);
    if (twin) throw new ForgeError('rejected', `Pull request #${twin.number} already exists for ${head}.`);
    if (await this.#mirror.isAncestor(headSha, await this.#repository.fetch(base))) {
      throw new ForgeError(
        'rejected',
        `${base} already has every commit of ${head}, so there is nothing to merge.`,
      );
    }
    return this.#records.add({ kind: 'pr', title, body, headRef: head, baseRef: base, headSha });
  }

  async merge(number: number, headSha: string): Promise<void> {
    const pull = this.#records.get({ kind: 'pr', number });
    if (pull.headSha !== headSha) throw headMoved(number);
    if (pull.state === 'merged') return;
    if (pull.state === 'closed') throw closedPull(number);

    const branch = pull.baseRef!;
    const from = await this.#repository.fetch(branch);
    if (!(await this.#mirror.isAncestor(headSha, from))) {
      const to = (await this.#mirror.isAncestor(from, headSha))
        ? headSha
        : await this.#mergeCommit(pull, from);
      await fastForward(this.#repository, this.#mirror, { branch, from, to });
    }
    this.#records.recordMerge(pull);
  }

  async updateBranch(number: number, headSha: string): Promise<void> {
    const pull = this.#records.get({ kind: 'pr', number });
    if (pull.state !== 'open') throw closedPull(number, 'updated');
    if (pull.headSha !== headSha) throw headMoved(number, 'update');
    const base = await this.#repository.fetch(pull.baseRef!);
    if (await this.#mirror.isAncestor(base, headSha)) return;
    const { tree } = await tryMerge(this.#mirror, headSha, base);
    if (tree === null) throw updateConflicts(number, pull.baseRef!);
    const message = `Merge branch '${pull.baseRef}' into ${pull.headRef}\n`;
    await this.push(pull.headRef!, await this.#commit(tree, [headSha, base], message));
  }

  async #mergeCommit(pull: LocalItem, base: string): Promise<string> {
    const trial = await tryMerge(this.#mirror, base, pull.headSha!);
    if (trial.tree === null) throw unmergeable(pull.number, pull.baseRef!, trial.obstacle);
    return this.#commit(
      trial.tree,
      [base, pull.headSha!],
      `Merge branch '${pull.headRef}'\n\n${pull.title}\n`,
    );
  }

  async #commit(tree: string, parents: string[], message: string): Promise<string> {
    return commitTree(this.#mirror, {
      tree,
      parents,
      message,
      author: (await ownerIdentity(this.#repository.path)) ?? FALLBACK_AUTHOR,
    });
  }
}
