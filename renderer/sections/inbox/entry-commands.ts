import { AlarmClock, AlarmClockOff, ArrowRight, Check, Undo2, Wrench } from '@lucide/vue';
import type { InboxActionId, InboxEntry, InboxSource } from '#contract/inbox.ts';
import { call, desktop } from '../../bridge.ts';
import { showAccounts } from '../../shell/accounts/dialogs.ts';
import { itemCommands, itemMenu, openItem, runCommands } from '../../shell/actions.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import type { Command } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { formatMoment } from '../../ui/words.ts';
import { editRepo } from '../projects/repo-menu.ts';

export interface EntryCommand extends Command {
  id: string;
  tip?: string;
}

const MORNING_HOUR = 9;

export function openEntry(entry: InboxEntry): void {
  if (entry.item && 'item' in entry.destination) openItem(entry.item);
  else useNavigation().follow(entry.destination);
}

function editItsRepo({ repo }: InboxEntry): unknown {
  const row = useOverview().repos.find(({ name }) => name === repo);
  return row && editRepo(row);
}

/** The way to the remedy, for causes that neither an item nor a run stands for. */
const REMEDIES: Partial<Record<InboxSource, [label: string, run: (entry: InboxEntry) => unknown]>> = {
  approvals: ['Review', openEntry],
  'sign-in': ['Sign in', openEntry],
  unready: ['Set up', openEntry],
  budget: ['See budget', openEntry],
  settings: ['Show file', () => desktop('showSettingsFile', {})],
  unread: ['Check account', showAccounts],
  unverified: ['Set command', editItsRepo],
};

function fix(entry: InboxEntry): Promise<void> {
  return useOverlays().showDialog(import('../../shell/dialogs/NoteDialog.vue'), {
    action: 'Start a fix',
    why: `${entry.title}. An agent gets what Skep knows of this, and its change is verified and reviewed like any other.`,
    hint: 'Optional: what you know or suspect.',
    send: async (note) =>
      useNavigation().dockRun((await call('incidents.fix', { entry: entry.id, note })).run),
  });
}

const OWN: Record<InboxActionId, [icon: Command['icon'], run: (entry: InboxEntry) => unknown]> = {
  fix: [Wrench, fix],
  acknowledge: [Check, ({ id }) => call('incidents.acknowledge', { entry: id })],
  unacknowledge: [Undo2, ({ id }) => call('incidents.acknowledge', { entry: id, acknowledged: false })],
};

function remedyOf(entry: InboxEntry): EntryCommand[] {
  const { destination, item, run } = entry;
  const leadsElsewhere = !item && !run && !('section' in destination && destination.section === 'inbox');
  const [label, go] = REMEDIES[entry.source] ?? (leadsElsewhere ? ['Open', openEntry] : []);
  return label && go ? [{ id: 'remedy', label, icon: ArrowRight, run: () => go(entry) }] : [];
}

/** All that can be done about it but snoozing, best first. */
export function entryCommands(entry: InboxEntry): EntryCommand[] {
  const { item, run } = entry;
  if (item)
    return itemCommands(item).toSorted((a, b) => Number(b.id === item.lead) - Number(a.id === item.lead));
  const own = entry.actions.map((action) => ({
    ...action,
    icon: OWN[action.id][0],
    run: () => OWN[action.id][1](entry),
  }));
  const fixes = own.filter(({ id, disabled }) => id === 'fix' && !disabled);
  return [
    ...fixes,
    ...(run ? runCommands(run) : []),
    ...remedyOf(entry),
    ...own.filter((one) => one !== fixes[0]),
  ];
}

export function entryLead(entry: InboxEntry): EntryCommand | undefined {
  if (entry.item?.lead === null) return { id: 'remedy', label: 'Open', run: () => openEntry(entry) };
  return entryCommands(entry).find(
    ({ disabled, danger, id }) => !disabled && (!danger || id === entry.item?.lead),
  );
}

function minutesUntilMorning(days: number): number {
  const morning = new Date();
  morning.setDate(morning.getDate() + days);
  morning.setHours(MORNING_HOUR, 0, 0, 0);
  return Math.ceil((morning.getTime() - Date.now()) / 60_000);
}

export function snoozeCommands({ id: entry, snoozedUntil, acknowledgedAt }: InboxEntry): EntryCommand[] {
  if (acknowledgedAt !== null) return [];
  if (snoozedUntil !== null)
    return [
      {
        id: 'wake',
        label: 'Bring back',
        icon: AlarmClockOff,
        run: () => call('inbox.snooze', { entry, minutes: 0 }),
      },
    ];
  const snooze = (id: string, label: string, length: () => number): EntryCommand => ({
    id,
    label,
    icon: AlarmClock,
    async run() {
      const minutes = length();
      await call('inbox.snooze', { entry, minutes });
      useOverlays().toast(`Snoozed until ${formatMoment(Date.now() + minutes * 60_000)}`);
    },
  });
  return [
    snooze('snooze-hour', 'Snooze an hour', () => 60),
    snooze('snooze-day', 'Snooze until tomorrow', () => minutesUntilMorning(1)),
    snooze('snooze-week', 'Snooze a week', () => minutesUntilMorning(7)),
  ];
}

export function entryMenu(entry: InboxEntry): Menu {
  const commands = entry.item ? itemMenu(entry.item).commands : entryCommands(entry);
  return {
    label: `Actions for ${entry.item?.ref ?? entry.title}`,
    commands: [
      ...commands.filter(({ danger }) => !danger),
      ...snoozeCommands(entry),
      ...commands.filter(({ danger }) => danger),
    ],
  };
}
