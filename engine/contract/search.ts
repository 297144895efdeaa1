import { z } from 'zod';
import { call, view } from './define.ts';
import type { ItemKind, ItemState } from './items.ts';
import type { RunState } from './runs.ts';

/** Text past this is ignored, so that pasting a page costs no more than a line. */
export const MAX_QUERY_LENGTH = 500;

export interface ItemHit {
  /** Such as `acme/api#12`. */
  ref: string;
  kind: ItemKind;
  state: ItemState;
  title: string;
  /** `text` is the labels, author or body. */
  matched: 'reference' | 'title' | 'text';
}

export interface RunHit {
  id: string;
  repo: string;
  title: string;
  state: RunState;
}

export type SettingEditor =
  { kind: 'number' | 'duration' | 'switch' | 'amount' | 'hours' } | { kind: 'choice'; choices: string[] };

export interface SettingHit {
  /** For `settings.set`. */
  path: (string | number)[];
  /** The path for reading, with a repository's name in place of its position. */
  key: string;
  description: string;
  /** Null if it is not set. Text that might hold a secret is only said to be there. */
  value: string | null;
  /** Null for a setting that is changed in the file. */
  editor: SettingEditor | null;
}

export interface SearchResults {
  items: ItemHit[];
  runs: RunHit[];
  repos: string[];
  settings: SettingHit[];
}

export const searchCalls = {
  'search.query': call<SearchResults>()('Find items, runs, repositories and settings, best first', {
    text: z.string().transform((text) => text.trim().slice(0, MAX_QUERY_LENGTH)),
    limit: z.int().min(1).max(50).default(8).describe('Of each kind'),
  }),
};

export const searchViews = {
  /** The settings that have one of these names in their path. A row's id is its key. */
  settings: view<SettingHit & { id: string }, null>()({ under: z.array(z.string()) }),
};
