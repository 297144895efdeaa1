import { z } from 'zod';
import { call, view } from './define.ts';
import type { ForgeKind } from './settings.ts';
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
  counts: Record<OpenBand, number>;
  syncedAt: number | null;
  /** Why the last read failed. The items shown are then as of `syncedAt`. */
  problem: string | null;
}

/** What Skep found out about a repository, before anything is saved. */
export interface RepoProposal {
  name: string;
  forge: ForgeKind;
  location: string;
  defaultBranch: string;
  setup: string | null;
  verify: string | null;
}

const source = {
  source: z.string().trim().min(1, 'Give a folder or a repository address'),
  tokenEnv: z
    .string()
    .trim()
    .optional()
    .describe('The environment variable that holds the token for a new server'),
};
const commands = {
  setup: z.string().trim().nullable().optional(),
  verify: z.string().trim().nullable().optional(),
};

export const repoCalls = {
  'repos.inspect': call<RepoProposal>()('Look at a folder or address without saving anything', source),
  'repos.add': call<{ repo: string }>()('Add a repository; commands left out are detected', {
    ...source,
    ...commands,
  }),
  'repos.update': call()("Change a repository's commands", { repo: z.string(), ...commands }),
  'repos.remove': call()('Stop watching a repository; its records and workspaces stay', { repo: z.string() }),
  'repos.sync': call()('Read a repository from its forge now', { repo: z.string() }),
  'sample.create': call<{ repo: string }>()('Add the sample project', {}),
};

export const repoViews = {
  repos: view<RepoRow, null>()({}),
};
