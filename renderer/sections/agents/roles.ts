import {
  CircleDashed,
  CirclePause,
  CirclePlay,
  Gauge,
  Hourglass,
  KeyRound,
  Moon,
  RotateCcw,
  ScrollText,
  Settings,
  Trash2,
  Undo2,
} from '@lucide/vue';
import type { AgentRow, AgentState } from '#contract/agents.ts';
import type { Right } from '#contract/levels.ts';
import { call } from '../../bridge.ts';
import { RUN_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { askFirst } from '../../shell/questions.ts';
import type { Command, Look } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { counted, shortRef } from '../../ui/words.ts';
import { editRole } from './dialogs.ts';

export const AGENT_LOOKS: Record<AgentState, Look> = {
  'needs-you': RUN_LOOKS['needs-you'],
  'signed-out': { label: 'Needs sign-in', icon: KeyRound, tone: 'attention' },
  missing: { label: 'Needs a CLI', icon: CircleDashed, tone: 'attention' },
  working: RUN_LOOKS.working,
  queued: RUN_LOOKS.queued,
  limit: { label: 'At its limit', icon: Hourglass, tone: 'neutral' },
  paused: { label: 'Paused', icon: CirclePause, tone: 'neutral' },
  idle: { label: 'Idle', icon: Moon, tone: 'neutral' },
};

/** Each stands alone on a card, so it names all that the right allows. */
const MAY: Record<Right, string> = {
  advise: 'Record findings',
  comment: 'Record findings and comment',
  issues: 'Comment and file issues',
  held: 'Open pull requests, held for you',
  pulls: 'Open pull requests, with no hold',
  merge: 'Open pull requests that may be merged',
};

export function rightInWords({ right, opensAt }: AgentRow): string {
  if (right) return MAY[right];
  return opensAt ? `Nothing until level ${opensAt}` : 'Nothing';
}

/** A role that the level rules out still comes forward while it has a run that the owner started. */
export function isRuledOut({ opensAt, runs, queued }: AgentRow): boolean {
  return opensAt !== null && runs.length + queued === 0;
}

export function runsOn({ backend, model, effort }: AgentRow): string {
  if (!backend) return 'No model';
  return [backend.label, model, effort && `${effort} effort`].filter(Boolean).join(' · ');
}

export function claimsInWords({ claims, claimCount }: AgentRow): string {
  const more = claimCount - claims.length;
  return claims.map(shortRef).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

async function restart({ runs }: AgentRow): Promise<void> {
  const working = runs.filter(({ state }) => state === 'working');
  const results = await Promise.allSettled(working.map(({ id }) => call('runs.restart', { run: id })));
  const refused = results.filter((result) => result.status === 'rejected');
  if (refused.length < working.length)
    useOverlays().toast(`Restarted ${counted(working.length - refused.length, 'run')}`);
  if (refused[0]) throw refused[0].reason;
}

/** What a card has buttons for. */
export function roleCommands(agent: AgentRow): Record<'pause' | 'restart' | 'logs' | 'settings', Command> {
  const { id: role, paused, runs } = agent;
  return {
    pause: {
      label: paused ? 'Resume' : 'Pause',
      icon: paused ? CirclePlay : CirclePause,
      run: () => call('agents.pause', { role, paused: !paused }),
    },
    restart: {
      label: 'Restart',
      icon: RotateCcw,
      disabled: runs.some(({ state }) => state === 'working') ? null : 'It has no run at work.',
      run: () => restart(agent),
    },
    logs: { label: 'Logs', icon: ScrollText, run: () => useNavigation().go('agents', { tab: 'logs', role }) },
    settings: { label: 'Settings', icon: Settings, run: () => editRole(role) },
  };
}

export function roleMenu(agent: AgentRow): Menu {
  const { id: role, builtIn, promptEdited } = agent;
  const reset = (): Promise<void> =>
    askFirst({
      title: `Reset the prompt of ${role}?`,
      description: 'Your version is deleted, and the one that comes with Skep takes its place.',
      confirm: 'Reset prompt',
      submit: () => call('agents.resetPrompt', { role }),
    });
  const remove = (): Promise<void> =>
    askFirst({
      title: `Remove ${role}?`,
      description: 'Its prompt and settings are deleted. Its past runs are kept.',
      confirm: 'Remove role',
      submit: () => call('agents.remove', { role }),
    });
  const last: Command = builtIn
    ? { label: 'Reset prompt', icon: Undo2, disabled: promptEdited ? null : 'It is unchanged.', run: reset }
    : { label: 'Remove', icon: Trash2, danger: true, run: remove };
  const showRuns = { label: 'Show runs', icon: CirclePlay, run: () => useNavigation().go('runs', { role }) };
  const showGovernor = { label: 'Open Governor', icon: Gauge, run: () => useNavigation().go('governor') };
  const commands = agent.backend ? [...Object.values(roleCommands(agent)), showRuns, last] : [showGovernor];
  return { label: `Actions for ${role}`, commands };
}
