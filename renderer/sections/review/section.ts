import { GitPullRequest } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { useNavigation } from '../../shell/navigation.ts';
import type { Section } from '../../shell/section.ts';
import { useReviewCounts } from './counts.ts';
import { TABS } from './tabs.ts';

export const review: Section = {
  id: 'review',
  label: 'Review',
  group: 'Work',
  icon: GitPullRequest,
  about:
    'Every pull request on its way to a merge: what reviewers and the sentinel found, and what waits for you.',
  manual: () => import('../../../docs/sections/review.md?raw'),
  page: defineAsyncComponent(() => import('./ReviewPage.vue')),
  card: defineAsyncComponent(() => import('./ReviewCard.vue')),
  count: () => ({ value: useReviewCounts().counts?.open ?? 0, meaning: 'open' }),
  commands: () =>
    TABS.map(({ id, command, icon }) => ({
      label: command,
      icon,
      run: () => useNavigation().go('review', { tab: id }),
    })),
};
