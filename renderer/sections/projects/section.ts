import { Bookmark, BookMarked, FolderPlus, RefreshCw } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { call } from '../../bridge.ts';
import { useItemFilter } from '../../shell/item-filter.ts';
import { useOverview } from '../../shell/overview.ts';
import { addRepository } from '../../shell/questions.ts';
import type { Section } from '../../shell/section.ts';
import ProjectsCard from './ProjectsCard.vue';
import { pinnedFilters } from './saved-filters.ts';

export const projects: Section = {
  id: 'projects',
  label: 'Projects',
  group: 'Work',
  icon: BookMarked,
  about: 'The repositories that Skep works on, and their open items, which you can filter.',
  manual: () => import('../../../docs/sections/projects.md?raw'),
  page: defineAsyncComponent(() => import('./ProjectsPage.vue')),
  card: ProjectsCard,
  count: () => ({ value: useOverview().repos.length, meaning: 'in all' }),
  pinned: pinnedFilters,
  commands: () => {
    const { repos, withoutRepo } = useOverview();
    const { saved, show } = useItemFilter();
    return [
      ...saved.map(({ id, name, filter }) => ({
        label: `Filter: ${name}`,
        icon: Bookmark,
        run: () => show(filter, id),
      })),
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
