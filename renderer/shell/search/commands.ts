import { BookOpen, FileCog, Pause, Play } from '@lucide/vue';
import { desktop } from '../../bridge.ts';
import type { Command } from '../../ui/command.ts';
import { accountCommands } from '../accounts/commands.ts';
import { useNavigation } from '../navigation.ts';
import { notificationsCommand } from '../notifications/command.ts';
import { useOverview } from '../overview.ts';
import { useSections } from '../section.ts';
import type { Group } from './entries.ts';

function group(name: string, commands: Command[]): Group {
  return { name, entries: commands.map((command, index) => ({ ...command, id: `${name} ${index}` })) };
}

/** What the window itself offers. Gathered once, so that the list does not shift while it is being read. */
export function commandGroups(): { places: Group; commands: Group; manual: Group } {
  const sections = useSections();
  const navigation = useNavigation();
  const { paused, togglePause } = useOverview();
  return {
    places: group(
      'Go to',
      sections.map(({ id, label, icon }) => ({ label, icon, run: () => navigation.go(id) })),
    ),
    commands: group('Commands', [
      ...sections.flatMap((section) => section.commands?.() ?? []),
      ...accountCommands(),
      notificationsCommand,
      { label: paused ? 'Resume' : 'Pause all', icon: paused ? Play : Pause, run: togglePause },
      { label: 'Show settings file', icon: FileCog, run: () => desktop('showSettingsFile', {}) },
    ]),
    manual: group(
      'Manual',
      sections.map(({ id, label }) => ({
        label: `About ${label}`,
        icon: BookOpen,
        run: () => (navigation.panel = { kind: 'manual', id }),
      })),
    ),
  };
}
