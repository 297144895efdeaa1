import { Gauge, SlidersHorizontal } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { useNavigation } from '../../shell/navigation.ts';
import { changeLevel } from '../../shell/questions.ts';
import type { Section } from '../../shell/section.ts';
import { TABS } from './tabs.ts';

export const governor: Section = {
  id: 'governor',
  label: 'Governor',
  group: 'System',
  icon: Gauge,
  about:
    'What Skep starts by itself and what waits, each with its reason, and the cadences, budgets and limits behind that.',
  manual: () => import('../../../docs/sections/governor.md?raw'),
  page: defineAsyncComponent(() => import('./GovernorPage.vue')),
  card: defineAsyncComponent(() => import('./GovernorCard.vue')),
  commands: () => [
    { label: 'Change the autonomy level', icon: SlidersHorizontal, run: () => changeLevel() },
    ...TABS.slice(1).map(({ id, label }) => ({
      label,
      icon: Gauge,
      run: () => useNavigation().go('governor', { tab: id }),
    })),
  ],
};
