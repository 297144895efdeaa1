import { SkepError } from '../contract/errors.ts';
import type { ForgeCheck, ItemKind, ItemLink, ItemState, MergeRules, PullFacts } from '../contract/items.ts';
import type { MergeMethod } from '../contract/settings.ts';

export interface RepoFacts {
  /** The forge's own id, which outlasts a rename. Null on the local forge. */
  id: string | null;
  /** Its present name, in the forge's own spelling. Null on the local forge. */
  name: string | null;
  /** The methods that it allows, its default first. */
  mergeMethods: MergeMethod[];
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
  byBot?: true;
  /** Set when the reply itself shows that the author has no write access, which saves asking. */
  byOutsider?: true;
  /** The forge's own dependencies and sub-issues, in its order. Left out when they were not read. */
  blockedBy?: ItemLink[];
  children?: ItemLink[];
}

export interface ForgeComment {
  id: string;
  author: string;
  body: string;
  createdAt: number;
}

export interface ForgeReview {
  id: string;
  author: string;
  verdict: 'approved' | 'changes-requested' | 'commented' | 'dismissed';
  sha: string | null;
  body: string;
  createdAt: number;
  comments: { path: string; line: number | null; body: string }[];
}

export interface CheckLog {
  name: string;
  text: string | null;
}

/** All that protects a branch, from every kind of rule that the forge has. */
export interface BranchRules extends MergeRules {
  mergeQueue: boolean;
  signedCommits: boolean;
  /** Null where the rules do not narrow the repository's own list. */
  mergeMethods: MergeMethod[] | null;
}

export interface ImageHost {
  /** The forge's own. No other is sent the token. */
  origin: string;
  authorization?(): Promise<string>;
  /** Where to fetch an image that a text names, if it is an upload to this forge. */
  locate(source: string): URL | null;
}

export interface Changes {
  items: ForgeItem[];
  /** True when `items` holds every open item, so that any other has been closed, moved or deleted. */
  complete: boolean;
  /** Items that may have been deleted or moved away, which no list shows. */
  vanished?: ItemKey[];
  /** Hand this back next time, once `items` is stored. */
  cursor: string;
}

/**
 * - `unreachable`: no usable answer came, so a write may or may not have happened. Look, then try again
 * - `busy`: nothing was done, and the same request may work shortly
 * - `limited`: nothing was done, and nothing may be sent before `retryAt`
 * - `unauthorized`, `missing`, `rejected`: nothing was done, and trying again will not help, until what it `lacks` is granted
 */
export type ForgeFailure = 'unreachable' | 'busy' | 'limited' | 'unauthorized' | 'missing' | 'rejected';

export class ForgeError extends SkepError {
  readonly failure: ForgeFailure;
  readonly retryAt: number | null;
  /** What would let an `unauthorized` request through, such as "the workflow scope". */
  readonly lacks: string | null;

  constructor(
    failure: ForgeFailure,
    message: string,
    options?: ErrorOptions & { retryAt?: number; lacks?: string },
  ) {
    super(['unreachable', 'busy', 'limited'].includes(failure) ? 'unavailable' : 'refused', message, options);
    this.failure = failure;
    this.retryAt = options?.retryAt ?? null;
    this.lacks = options?.lacks ?? null;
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
  reviews(number: number): Promise<ForgeReview[]>;
  labels(): Promise<string[]>;
  /** Check runs and statuses, the latest of each. A branch's name stands for its tip. */
  checks(sha: string): Promise<ForgeCheck[]>;
  /**
   * For each named check that failed, the end of its log as plain text, or else whatever the forge says of it. The
   * text is null where there is none, or none that this token may read.
   */
  checkLogs(sha: string, names: string[]): Promise<CheckLog[]>;
  /** The workflows that a fork's commit may start only with a maintainer's yes. The local forge has none. */
  waitingWorkflows?(sha: string): Promise<ForgeCheck[]>;
  /** Where people's uploads are. The local forge has none. */
  imageHost?: ImageHost;
  rules(branch: string): Promise<BranchRules>;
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
  /** Only GitHub records that an issue was not planned. */
  close(key: ItemKey, how?: { notPlanned?: boolean }): Promise<void>;
  /** For an issue. One that is open already is fine. */
  reopen(key: ItemKey): Promise<void>;
  /** Lets those of `waitingWorkflows` run. Repeating it is harmless. */
  approveWorkflows?(sha: string): Promise<void>;
  /** Merges the base into the pull request's branch, if the head is still `headSha`. Up to date already is fine. */
  updateBranch(number: number, headSha: string): Promise<void>;
  /**
   * Merges only if the head is still `headSha`, by the repository's default method unless one is given. Where the
   * forge has a merge queue this puts it there, and `pull.queued` then says so.
   */
  merge(number: number, headSha: string, method?: MergeMethod): Promise<void>;
}

export type Forge = ForgeReader & ForgeWriter;
