import {
  Ban,
  Bot,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleOff,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  Cog,
  GitMerge,
  Hourglass,
  KeyRound,
  ListTree,
  ScanEye,
  ShieldAlert,
  TrainFront,
  UserCheck,
  UserRound,
} from '@lucide/vue';
import type { Standing } from '#contract/items.ts';
import type { RunRow, RunState } from '#contract/runs.ts';
import type { ForgeKind } from '#contract/settings.ts';
import { STAGES, type OpenBand, type Pile, type Stage } from '#contract/stages.ts';
import type { Look } from '../ui/command.ts';
import { shortRef } from '../ui/words.ts';

export const BAND_LOOKS: Record<OpenBand, Look> = {
  'needs-you': { label: 'Needs you', icon: UserRound, tone: 'attention' },
  'in-progress': { label: 'In progress', icon: Bot, tone: 'active' },
  actionable: { label: 'Actionable', icon: CircleDot, tone: 'neutral' },
  waiting: { label: 'Waiting', icon: Clock, tone: 'neutral' },
  held: { label: 'On hold', icon: CirclePause, tone: 'neutral' },
  outside: { label: 'Left alone', icon: CircleOff, tone: 'neutral' },
};

export const PILE_LOOKS: Record<Pile, Look> = {
  actionable: BAND_LOOKS.actionable,
  held: { ...BAND_LOOKS.held, label: 'Held' },
  blocked: { label: 'Blocked', icon: Ban, tone: 'neutral' },
  outside: { ...BAND_LOOKS.outside, label: 'Outside' },
};

const STAGE_ICONS: Partial<Record<Stage, Look['icon']>> = {
  blocked: Ban,
  assigned: UserCheck,
  epic: ListTree,
  reviewing: ScanEye,
  sentinel: ShieldAlert,
  train: TrainFront,
  unauthorized: KeyRound,
};

export const RUN_LOOKS: Record<RunState, Look> = {
  queued: { label: 'Queued', icon: Clock, tone: 'neutral' },
  working: { label: 'Working', icon: Bot, tone: 'active' },
  'needs-you': BAND_LOOKS['needs-you'],
  done: { label: 'Done', icon: CircleCheck, tone: 'good' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
  stopped: { label: 'Stopped', icon: CircleStop, tone: 'neutral' },
};

/** A stall is a nudge to look, not a state: the run is still working. */
export function runLook({ state, pulse }: RunRow): Look {
  return pulse.stalled ? { label: 'Stalled', icon: Hourglass, tone: 'neutral' } : RUN_LOOKS[state];
}

export function stageLook({ stage, band, mover }: Standing): Look {
  const { label } = STAGES[stage];
  if (stage === 'queued') return RUN_LOOKS.queued;
  if (stage === 'merged') return { label, icon: GitMerge, tone: 'good' };
  if (band === 'done') return { label, icon: CircleDashed, tone: 'neutral' };
  const icon = STAGE_ICONS[stage] ?? (mover === 'skep' ? Cog : BAND_LOOKS[band].icon);
  return { ...BAND_LOOKS[band], label, icon };
}

/** Short enough for a tab: `scanner · api#12`. */
export function runName(run: RunRow): string {
  return `${run.role} · ${run.item ? shortRef(run.item) : run.title}`;
}

export const FORGE_NAMES: Record<ForgeKind, string> = {
  local: 'Local folder',
  gitea: 'Gitea or Forgejo',
  github: 'GitHub',
};
