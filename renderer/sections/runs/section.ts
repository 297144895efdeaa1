import { CalendarClock, CirclePlay, Plus, SquareTerminal } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { runName } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { describeTask } from '../../shell/questions.ts';
import type { Section } from '../../shell/section.ts';
import RunsCard from './RunsCard.vue';

export const runs: Section = {
  id: 'runs',
  label: 'Runs',
  group: 'Now',
  icon: CirclePlay,
  about: 'Each time an agent was put to work, with its chat, its terminal, its changes and how it ended.',
  manual: () => import('../../../docs/sections/runs.md?raw'),
  page: defineAsyncComponent(() => import('./RunsPage.vue')),
  card: RunsCard,
  count: () => ({ value: useOverview().counts.live, meaning: 'live' }),
  commands: () => {
    const { withoutRepo, liveRuns } = useOverview();
    return [
      { label: 'New run: describe a task', icon: Plus, disabled: withoutRepo, run: () => describeTask() },
      {
        label: 'Schedules',
        icon: CalendarClock,
        run: () => useNavigation().go('runs', { tab: 'schedules' }),
      },
      ...liveRuns
        .filter(({ state }) => state !== 'queued')
        .map((run) => ({
          label: `Watch ${runName(run)}`,
          icon: SquareTerminal,
          run: () => useNavigation().dockRun(run.id, true),
        })),
    ];
  },
};
