import type { Concern } from './runs.ts';
import type { MergeMethod } from './settings.ts';

/** Every kind of write to a forge. */
export type Write =
  /** `paths` are all that its commits change. It is left out where there are too many. */
  | { kind: 'push'; branch: string; sha: string; concerns: Concern[]; paths?: string[] }
  | { kind: 'open-pull'; title: string; body: string; head: string; base: string }
  | { kind: 'open-issue'; title: string; body: string }
  | { kind: 'comment'; body: string }
  | { kind: 'add-label'; label: string }
  | { kind: 'remove-label'; label: string }
  | { kind: 'close' }
  | { kind: 'reopen' }
  | { kind: 'merge'; headSha: string; baseRef: string; method?: MergeMethod }
  | { kind: 'update-branch'; headSha: string }
  | { kind: 'delete-branch'; branch: string; sha: string };

export type Actor = 'owner' | 'skep' | 'agent';

/** Why a write may happen at all: the owner asked for this work, or the autonomy level allows it. */
export type Authority = 'owner' | 'level';

/** `waiting` is held by the gate; `pending` is on its way. The other three are final. */
export type IntentState = 'waiting' | 'pending' | 'done' | 'refused' | 'failed';
