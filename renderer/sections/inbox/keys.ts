import type { InboxEntry } from '#contract/inbox.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { entryCommands, entryLead, snoozeCommands, type EntryCommand } from './entry-commands.ts';

export const KEYS = {
  J: 'Next entry',
  K: 'Previous entry',
  O: 'Open it',
  E: 'Do its best action, unless that merges',
  'Shift M': 'Merge now',
  A: 'Approve, let Skep merge',
  D: 'Let Skep decide',
  G: 'Give direction',
  H: 'Hold',
  'Shift C': 'Decline or close',
  X: 'Acknowledge',
  S: 'Snooze an hour',
  'Shift S': 'Snooze until tomorrow',
  U: 'Bring back',
  '?': 'Show these keys',
};
export type Key = keyof typeof KEYS;

/** The first that an entry has is the one that the key does. */
const ACTIONS_OF_KEY: Partial<Record<Key, string[]>> = {
  'Shift M': ['merge'],
  A: ['approve'],
  D: ['decide'],
  G: ['direct'],
  H: ['hold'],
  'Shift C': ['decline', 'close'],
  X: ['acknowledge'],
  S: ['snooze-hour'],
  'Shift S': ['snooze-day'],
  U: ['wake', 'unacknowledge'],
};

export function commandOfKey(entry: InboxEntry, key: Key): EntryCommand | undefined {
  const commands = [...entryCommands(entry), ...snoozeCommands(entry)];
  const named = (id: string): EntryCommand | undefined => commands.find((command) => command.id === id);
  if (key !== 'E') return ACTIONS_OF_KEY[key]?.map(named).find(Boolean);
  const lead = entryLead(entry);
  // The next entry slides under the same finger, so no merge shares a key with anything else.
  return lead?.id === 'merge' || lead?.id === 'approve' ? named('diff') : lead;
}

export function keysByAction(entry: InboxEntry): Map<string | undefined, Key> {
  return new Map((Object.keys(KEYS) as Key[]).map((key) => [commandOfKey(entry, key)?.id, key]));
}

export function showKeys(): Promise<void> {
  return useOverlays().showDialog(import('../../shell/dialogs/KeysDialog.vue'), {
    title: 'Keys of the Inbox',
    rule: 'A key acts on the chosen entry. Once that is dealt with, the next is chosen.',
    keys: KEYS,
  });
}
