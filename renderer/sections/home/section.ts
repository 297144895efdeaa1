import { House } from '@lucide/vue';
import type { Section } from '../../shell/section.ts';
import HomePage from './HomePage.vue';

export const home: Section = {
  id: 'home',
  label: 'Home',
  group: 'Now',
  icon: House,
  about: 'How the open work adds up, what needs you, what is running and how each section stands.',
  manual: () => import('../../../docs/sections/home.md?raw'),
  page: HomePage,
};
