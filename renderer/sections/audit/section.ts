import { ScrollText, ShieldAlert } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import type { Section } from '../../shell/section.ts';
import AuditCard from './AuditCard.vue';
import { showRecentSensitive } from './audit-filter.ts';

export const audit: Section = {
  id: 'audit',
  label: 'Audit log',
  group: 'System',
  icon: ScrollText,
  about: 'What you, Skep and its agents did, to what and why, newest first.',
  manual: () => import('../../../docs/sections/audit.md?raw'),
  page: defineAsyncComponent(() => import('./AuditPage.vue')),
  card: AuditCard,
  commands: () => [
    { label: 'Sensitive events of the last 24 hours', icon: ShieldAlert, run: showRecentSensitive },
  ],
};
