import { Inbox } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import type { Section } from '../../shell/section.ts';
import InboxCard from './InboxCard.vue';
import { TABS } from './tabs.ts';

export const inbox: Section = {
  id: 'inbox',
  label: 'Inbox',
  group: 'Now',
  icon: Inbox,
  about: 'Everything that waits for you, in one list, with what holds up the most work first.',
  manual: () => import('../../../docs/sections/inbox.md?raw'),
  page: defineAsyncComponent(() => import('./InboxPage.vue')),
  card: InboxCard,
  count: () => ({ value: useOverview().counts.needYou, meaning: 'for you', needsYou: true }),
  commands: () =>
    TABS.slice(1).map(({ id, label, icon }) => ({
      label,
      icon,
      run: () => useNavigation().go('inbox', { tab: id }),
    })),
};
