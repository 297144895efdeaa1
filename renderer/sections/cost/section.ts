import { CircleDollarSign, Coins, Tag, Trophy } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { useNavigation } from '../../shell/navigation.ts';
import type { Section } from '../../shell/section.ts';
import { editPrices } from './dialogs.ts';
import { TABS } from './tabs.ts';

export const cost: Section = {
  id: 'cost',
  label: 'Cost',
  group: 'Insight',
  icon: CircleDollarSign,
  about: 'What your agents used, what that would cost at list prices, and whose pull requests get merged.',
  manual: () => import('../../../docs/sections/cost.md?raw'),
  page: defineAsyncComponent(() => import('./CostPage.vue')),
  card: defineAsyncComponent(() => import('./CostCard.vue')),
  commands: () => [
    ...TABS.slice(1).map(({ id, label }) => ({
      label,
      icon: id === 'tokens' ? Coins : Trophy,
      run: () => useNavigation().go('cost', { tab: id }),
    })),
    { label: "Set a model's price", icon: Tag, run: editPrices },
  ],
};
