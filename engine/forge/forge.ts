import { SkepError } from '../contract/errors.ts';
import type { ForgeCheck, ItemKind, ItemState, PullFacts } from '../contract/items.ts';

export interface RepoFacts {
  defaultBranch: string;
  private: boolean;
  /** The account that Skep acts as. */
  viewer: string;
  canPush: boolean;
}

export type { PullFacts };

export interface ItemKey {
  kind: ItemKind;
  number: number;
}

export interface ForgeItem extends ItemKey {
  title: string;
  body: string;
  author: string;
  state: ItemState;
  labels: string[];
  assignees: string[];
  url: string | null;
  createdAt: number;
  updatedAt: number;
  /** Set exactly when `kind` is `pr`. */
  pull: PullFacts | null;
}

export interface ForgeComment {
  id: string;
  author: string;
  body: string;
  createdAt: number;
}

export interface Changes {
  items: ForgeItem[];
  /** True when `items` holds every open item, so that any other has been closed, moved or deleted. */
  complete: boolean;
  /** Hand this back next time, once `items` is stored. */
  cursor: string;
}

/**
 * - `unreachable`: no usable answer came, so a write may or may not have happened. Look, then try again
 * - `busy`: nothing was done, and the same request may work shortly
 * - `unauthorized`, `missing`, `rejected`: nothing was done, and trying again will not help
 */
export type ForgeFailure = 'unreachable' | 'busy' | 'unauthorized' | 'missing' | 'rejected';

export class ForgeError extends SkepError {
  readonly failure: ForgeFailure;

  constructor(failure: ForgeFailure, message: string, options?: ErrorOptions) {
    super(failure === 'unreachable' || failure === 'busy' ? 'unavailable' : 'refused', message, options);
    this.failure = failure;
  }
}

/** One repository on one forge. Every failure is a ForgeError whose message names the cause. */
export interface ForgeReader {
  describe(): Promise<RepoFacts>;
  /** With no cursor, every open item. With one, at least everything that changed since, open or not. */
  changes(cursor: string | null): Promise<Changes>;
  /** Null once it is deleted. */
  item(key: ItemKey): Promise<ForgeItem | null>;
  comments(key: ItemKey): Promise<ForgeComment[]>;
  checks(sha: string): Promise<ForgeCheck[]>;
  canWrite(login: string): Promise<boolean>;
  /** Brings the branch into the mirror as `refs/heads/<branch>` and returns its commit. */
  fetchBranch(branch: string): Promise<string>;
  /** Brings a pull request's commits into the mirror and returns its head. */
  fetchPull(number: number): Promise<string>;
  /** Items of any state that the viewer opened at or after this time, for finding a write whose reply was lost. */
  openedByViewer(kind: ItemKind, since: number): Promise<ForgeItem[]>;
}

/** Only the outbox writes. Nothing here retries by itself. */
export interface ForgeWriter {
  /** Moves a branch forward to a commit that is in the mirror. Never forces; repeating it is harmless. */
  push(branch: string, sha: string): Promise<void>;
  /** Does nothing if the branch is gone or no longer at this commit. */
  deleteBranch(branch: string, sha: string): Promise<void>;
  openIssue(issue: { title: string; body: string }): Promise<ForgeItem>;
  openPull(pull: { title: string; body: string; head: string; base: string }): Promise<ForgeItem>;
  comment(key: ItemKey, body: string): Promise<ForgeComment>;
  /** Creates the label if the repository lacks it. Repeating it is harmless, as with the two below. */
  addLabel(key: ItemKey, label: string): Promise<void>;
  removeLabel(key: ItemKey, label: string): Promise<void>;
  close(key: ItemKey): Promise<void>;
  /** Merges by the repository's own default method, and only if the head is still `headSha`. */
  merge(number: number, headSha: string): Promise<void>;
}

export type Forge = ForgeReader & ForgeWriter;
