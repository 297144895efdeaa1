import type { Bare } from './bare.ts';

/** "collaborator" may write to every repository made here, "outsider" only read public ones. `…[bot]` is a bot. */
export type Account = 'maintainer' | 'collaborator' | 'outsider' | 'dependabot[bot]' | (string & {});
export type Role = 'admin' | 'maintain' | 'write' | 'triage' | 'read';
export type Method = 'merge' | 'squash' | 'rebase';
export type Permissions = Record<string, 'read' | 'write'>;

export interface User {
  id: number;
  login: string;
  type: 'User' | 'Bot' | 'Organization';
}

export interface Token {
  secret: string;
  kind: 'classic' | 'oauth' | 'fine-grained' | 'app';
  user: User;
  /** Classic and OAuth tokens have scopes. The others have permissions, and may reach only some repositories. */
  scopes: string[];
  permissions: Permissions;
  reaches(repo: Repo): boolean;
  expiresAt: number;
  /** Whose allowance it spends. */
  payer: string;
}

export interface App {
  id: number;
  slug: string;
  clientId: string;
  publicKey: string;
  bot: User;
  permissions: Permissions;
  installations: Installation[];
}

export interface Installation {
  id: number;
  owner: User;
  /** Null for all of the owner's. */
  repos: Repo[] | null;
}

export interface Label {
  id: number;
  name: string;
  color: string;
  description: string | null;
}

export interface Comment {
  id: number;
  user: User;
  body: string;
  createdAt: number;
  updatedAt: number;
}

export interface Review extends Comment {
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED' | 'PENDING';
  sha: string;
  comments: (Comment & { path: string; line: number | null })[];
}

export interface Item {
  id: number;
  repo: Repo;
  number: number;
  title: string;
  body: string | null;
  user: User;
  state: 'open' | 'closed';
  stateReason: string | null;
  labels: Label[];
  assignees: User[];
  comments: Comment[];
  createdAt: number;
  updatedAt: number;
  closedAt: number | null;
  parent: Item | null;
  children: Item[];
  blockedBy: Item[];
  blocking: Item[];
  pull?: PullDetails;
}

export interface PullDetails {
  id: number;
  headRepo: Repo;
  head: string;
  headSha: string;
  base: string;
  /** The base as of the last push to the head. Like GitHub's, it does not follow the branch. */
  baseSha: string;
  draft: boolean;
  reviews: Review[];
  /** The stack that it is part of, lowest first. */
  stack?: Pull[];
  /** The two commits for which mergeability was last asked. */
  askedAbout: string | null;
  merged: { sha: string; at: number; by: User; method: Method } | null;
}

export type Pull = Item & { pull: PullDetails };

export interface Status {
  id: number;
  sha: string;
  context: string;
  state: 'pending' | 'success' | 'failure' | 'error';
  link: string | null;
  description: string | null;
  at: number;
}

export interface CheckRun {
  id: number;
  sha: string;
  name: string;
  status: string;
  conclusion: string | null;
  link: string | null;
  summary: string | null;
  /** Only a job of GitHub Actions. `logUrl` is null once the log has expired. */
  job?: { logUrl: string | null; annotations: { path: string; line: number; message: string }[] };
  at: number;
}

/** A run of GitHub Actions that a fork's pull request set off. */
export interface WorkflowRun {
  id: number;
  name: string;
  pull: Pull;
  sha: string;
  approved: boolean;
  at: number;
}

export interface Rules {
  branch: string;
  checks?: string[];
  /** Any number, zero too, also means that changes need a pull request. */
  approvals?: number;
  strict?: boolean;
  dismissStale?: boolean;
  signedCommits?: boolean;
  linearHistory?: boolean;
  /** True queues with merge commits. REST does not show the queue of classic protection. */
  mergeQueue?: boolean | Method;
}

export interface Protection extends Rules {
  enforceAdmins?: boolean;
}

export interface Ruleset extends Rules {
  id: number;
  methods?: Method[];
}

export interface RepoSettings {
  private: boolean;
  description: string | null;
  defaultBranch: string;
  methods: Method[];
  /** A private repository on the free plan answers "Upgrade" when asked for its rules. */
  freePlan: boolean;
  archived: boolean;
  hasIssues: boolean;
  deleteBranchOnMerge: boolean;
}

export interface Repo extends RepoSettings {
  id: number;
  owner: User;
  name: string;
  git: Bare;
  parent: Repo | null;
  roles: Map<User, Role>;
  items: Map<number, Item>;
  /** Numbers whose issue was transferred, with where to, or deleted. */
  departed: Map<number, Item | 'deleted'>;
  lastNumber: number;
  labels: Label[];
  statuses: Status[];
  checkRuns: CheckRun[];
  workflowRuns: WorkflowRun[];
  /** Where each upload is stored, by its path on the site. */
  uploads: Map<string, string>;
  protections: Protection[];
  rulesets: Ruleset[];
  queue: { pull: Pull; by: User; at: number }[];
  createdAt: number;
  pushedAt: number;
}

export const fullName = (repo: Repo) => `${repo.owner.login}/${repo.name}`;
export const isPull = (item: Item): item is Pull => item.pull !== undefined;
export const pullsOf = (repo: Repo) => [...repo.items.values()].filter(isPull);
export const sameName = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();
export const timestamp = (time: number) => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
export const timestampOrNull = (time?: number | null) => (time == null ? null : timestamp(time));
