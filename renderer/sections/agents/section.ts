import { Bot, List, Plug, Plus, ScrollText } from '@lucide/vue';
import { defineAsyncComponent, type Component } from 'vue';
import { useNavigation } from '../../shell/navigation.ts';
import type { Section } from '../../shell/section.ts';
import { editGateway, editRole } from './dialogs.ts';
import { TABS, type Tab } from './tabs.ts';

const ICONS: Record<Tab, Component> = { agents: Bot, activity: List, logs: ScrollText, clis: Plug };

export const agents: Section = {
  id: 'agents',
  label: 'Agents',
  group: 'Now',
  icon: Bot,
  about: 'Each role that an agent can take, what it is doing now, and the CLIs and gateways that it runs on.',
  manual: () => import('../../../docs/sections/agents.md?raw'),
  page: defineAsyncComponent(() => import('./AgentsPage.vue')),
  card: defineAsyncComponent(() => import('./AgentsCard.vue')),
  commands: () => [
    ...TABS.slice(1).map(({ id, label }) => ({
      label,
      icon: ICONS[id],
      run: () => useNavigation().go('agents', { tab: id }),
    })),
    { label: 'Add a role', icon: Plus, run: () => editRole(null) },
    { label: 'Add a model gateway', icon: Plus, run: () => editGateway(null) },
  ],
};
