import { computed, type ComputedRef } from 'vue';
import type { ViewParams } from '#contract/index.ts';
import { useNavigation } from '../../shell/navigation.ts';

export const MAX_TEXT = 200;
export const STATES = ['all', 'live', 'needs-you', 'done', 'failed', 'stopped'] as const;
export const RANGES = [
  { value: '1', label: 'The last hour' },
  { value: '24', label: 'The last day' },
  { value: '168', label: 'The last week' },
  { value: '720', label: 'The last 30 days' },
];

/** The page's query as the view's parameters. */
export function useRunFilter(): ComputedRef<ViewParams<'runs'>> {
  const navigation = useNavigation();
  const hours = computed(() => Number(navigation.query.hours));
  // Counted back from when it was chosen, so that rows do not drop out while they are read.
  const since = computed(() => (hours.value > 0 ? Date.now() - hours.value * 3_600_000 : undefined));
  return computed(() => {
    const { filter, text, repo, role, backend } = navigation.query;
    return {
      filter: STATES.find((state) => state === filter) ?? 'all',
      text,
      repo,
      role,
      backend,
      since: since.value,
    };
  });
}
