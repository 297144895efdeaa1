import { BookMarked, FolderPlus, RefreshCw } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { call } from '../../bridge.ts';
import { useOverview } from '../../shell/overview.ts';
import { addRepository } from '../../shell/questions.ts';
import type { Section } from '../../shell/section.ts';
import ProjectsCard from './ProjectsCard.vue';

export const projects: Section = {
  id: 'projects',
  label: 'Projects',
  group: 'Work',
  icon: BookMarked,
  about: 'The repositories that Skep works on, and the commands that prepare and verify each.',
  manual: () => import('../../../docs/sections/projects.md?raw'),
  page: defineAsyncComponent(() => import('./ProjectsPage.vue')),
  card: ProjectsCard,
  count: () => ({ value: useOverview().repos.length, meaning: 'in all' }),
  commands: () => {
    const { repos, withoutRepo } = useOverview();
    return [
      { label: 'Add repository', icon: FolderPlus, run: addRepository },
      {
        label: 'Sync all repositories',
        icon: RefreshCw,
        disabled: withoutRepo,
        run: () => Promise.all(repos.map(({ name }) => call('repos.sync', { repo: name }))),
      },
    ];
  },
};
