import { z } from 'zod';
import { call, view } from './define.ts';
import { reviewSettings, sentinelSettings, trainSettings } from './merge-settings.ts';
import { MERGE_METHODS, type ForgeKind, type ForgeSettings, type MergeMethod } from './settings.ts';
import type { OpenBand } from './stages.ts';

export interface RepoRow {
  id: number;
  name: string;
  forge: ForgeKind;
  /** A web address, or a folder on the local forge. */
  location: string;
  sample: boolean;
  defaultBranch: string | null;
  setup: string | null;
  verify: string | null;
  /** The label of the agent that would work here. */
  backend: string;
  /** The level that it is pinned to, if any. */
  level: number | null;
  paused: boolean;
  surveys: string[];
  counts: Record<OpenBand, number>;
  syncedAt: number | null;
  /** Why the last read failed. The items shown are then as of `syncedAt`. */
  problem: string | null;
  /** The problem is only that the forge has asked Skep to wait. */
  limited: boolean;
}

const text = z.string().trim().nullable();
const names = z.array(z.string().trim()).optional();

/** The keys of a repository in skep.yaml that the owner can change here. Null or empty is the default. */
const options = z.strictObject({
  setup: text,
  verify: text,
  workdir: text,
  copy: z.record(z.string().trim(), z.string().trim()),
  merge: z.enum(MERGE_METHODS).nullable(),
  commit: z.strictObject({
    name: z.string().trim().optional(),
    email: z.string().trim().optional(),
    sign_off: z.boolean().default(false),
    sign: z.boolean().default(false),
  }),
  title_style: z.enum(['plain', 'conventional']),
  pull_template: text,
  coverage_badge: text,
  hosts: z.array(z.string().trim()),
  registries: z.boolean(),
  surveys: z.array(z.string()),
  work: z.strictObject({
    trusted_authors: names,
    required_labels: names,
    exempt_labels: names,
    hold_labels: names,
  }),
  review: reviewSettings,
  sentinel: sentinelSettings,
  // As it is written, such as `30m`.
  train: trainSettings.extend({ soak: z.string().trim().min(1).optional() }),
  e2e: text,
});

export type RepoOptions = z.output<typeof options>;

/** A folder that holds a project, and its commands. The top of the repository has no `workdir`. */
export interface FolderProposal extends Pick<RepoOptions, 'workdir' | 'setup' | 'verify'> {
  manager: string | null;
}

/** What Skep found out about a repository, before anything is saved. */
export interface RepoProposal extends RepoOptions {
  name: string;
  forge: ForgeKind;
  location: string;
  defaultBranch: string;
  /** The top first. */
  folders: FolderProposal[];
  /** Those that the forge allows, its default first. */
  mergeMethods: MergeMethod[];
  templates: string[];
  /** Who commits when `commit` names nobody. */
  identity: { name: string; email: string } | null;
  /** What the owner should know, and why a convention is proposed, in plain words. */
  notes: string[];
}

/** One thing that the owner may have meant. */
export interface SourceChoice {
  /** What to hand to the other calls. */
  source: string;
  local: boolean;
  /** Set when Skep has no sign-in for the server. Without `kind`, only the owner can say what it is. */
  signIn: { kind?: ForgeSettings['kind']; url: string } | null;
  /** The `upstream` of the folder that the owner gave. */
  forkOf: string | null;
}

export interface TrialResult {
  result: 'passed' | 'failed' | 'skipped';
  why: string;
  /** The end of what the last command printed. */
  output: string;
}

export interface JobProgress {
  stage: string;
  /** Null where it is not known. */
  percent: number | null;
}

/** The terminal in which a job's commands run. */
export function trialTerminal(job: string): string {
  return `trial-${job}`;
}

const typed = z.string().trim().min(1, 'Give a folder or a repository address').max(4_000);
const source = {
  source: typed,
  tokenEnv: z
    .string()
    .trim()
    .optional()
    .describe('The environment variable that holds the token for a new server'),
  kind: z
    .enum(['github', 'gitea'])
    .optional()
    .describe('What a new server is; Gitea unless it is github.com'),
};
const job = z
  .string()
  .regex(/^[a-z\d-]{1,64}$/, 'A job is named by small letters, digits and dashes')
  .describe('A name of your choice, by which to follow or cancel this');
const changes = options.partial().shape;
const trial = {
  job: job.optional(),
  ...options
    .pick({ setup: true, verify: true, workdir: true, copy: true, hosts: true, registries: true })
    .partial().shape,
};

export const repoCalls = {
  'repos.locate': call<SourceChoice[]>()('Say which repositories a folder or address may mean', {
    source: typed,
  }),
  'repos.inspect': call<RepoProposal>()('Look at a folder or address without saving anything', {
    ...source,
    job: job.optional(),
  }),
  'repos.add': call<{ repo: string }>()('Add a repository; settings left out are detected', {
    ...source,
    ...changes,
  }),
  'repos.options': call<RepoOptions>()("Read a repository's settings", { repo: z.string() }),
  'repos.detect': call<RepoProposal>()("Detect a repository's settings again, without saving them", {
    repo: z.string(),
    job: job.optional(),
  }),
  'repos.update': call()("Change a repository's settings; those left out stay", {
    repo: z.string(),
    ...changes,
  }),
  'repos.testSource': call<TrialResult>()('Run these commands on a clean checkout of a folder or address', {
    ...source,
    ...trial,
  }),
  'repos.test': call<TrialResult>()("Run a repository's commands, or these, on a clean checkout", {
    repo: z.string(),
    ...trial,
  }),
  'repos.cancel': call()('Stop an inspection or a test', { job }),
  'repos.remove': call()('Stop watching a repository; its records and workspaces stay', { repo: z.string() }),
  'repos.sync': call()('Read a repository from its forge now', { repo: z.string() }),
  'sample.create': call<{ repo: string }>()('Add the sample project', {}),
};

export const repoViews = {
  repos: view<RepoRow, null>()({}),
  /** Null before the job begins and after it ends. */
  repoJob: view<never, JobProgress | null>()({ job }),
};
