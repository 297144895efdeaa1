import { Activity, CirclePlus } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { useOverview } from '../../shell/overview.ts';
import { newIssue } from '../../shell/questions.ts';
import type { Section } from '../../shell/section.ts';
import ActivityCard from './ActivityCard.vue';

export const activity: Section = {
  id: 'activity',
  label: 'Activity',
  group: 'Now',
  icon: Activity,
  about: 'Every open issue and pull request: where it is, what it waits for and what you can do.',
  manual: () => import('../../../docs/sections/activity.md?raw'),
  page: defineAsyncComponent(() => import('./ActivityPage.vue')),
  card: ActivityCard,
  count: () => ({ value: useOverview().counts.open, meaning: 'open' }),
  commands: () => [
    { label: 'New issue', icon: CirclePlus, disabled: useOverview().withoutRepo, run: () => newIssue() },
  ],
};
