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
  | { kind: 'close'; notPlanned?: true }
  | { kind: 'reopen' }
  | { kind: 'merge'; headSha: string; baseRef: string; method?: MergeMethod }
  | { kind: 'update-branch'; headSha: string }
  | { kind: 'approve-workflows'; headSha: string }
  | { kind: 'delete-branch'; branch: string; sha: string };

export type Actor = 'owner' | 'skep' | 'agent';

/** Why a write may happen at all: the owner asked for this work, or the autonomy level allows it. */
export type Authority = 'owner' | 'level';

/** `waiting` is held by the gate; `pending` is on its way. The other three are final. */
export type IntentState = 'waiting' | 'pending' | 'done' | 'refused' | 'failed';

export function inWords(write: Write): string {
  switch (write.kind) {
    case 'push':
      return `push ${write.sha.slice(0, 8)} to ${write.branch}`;
    case 'open-pull':
      return 'open a pull request';
    case 'open-issue':
      return 'open an issue';
    case 'comment':
      return 'post a comment';
    case 'add-label':
      return `add the label "${write.label}"`;
    case 'remove-label':
      return `remove the label "${write.label}"`;
    case 'close':
      return write.notPlanned ? 'close it as not planned' : 'close it';
    case 'reopen':
      return 'reopen it';
    case 'merge':
      return `merge ${write.headSha.slice(0, 8)} into ${write.baseRef}`;
    case 'update-branch':
      return 'bring its branch up to date';
    case 'approve-workflows':
      return `let the workflows of ${write.headSha.slice(0, 8)} run`;
    case 'delete-branch':
      return `delete the branch ${write.branch}`;
  }
}
