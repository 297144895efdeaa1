import { computed, type ComputedRef } from 'vue';
import { useLiveView } from './live-view.ts';

type Choices = ComputedRef<{ value: string; label: string }[]>;

/** The roles and backends, for a select. */
export function useAgentChoices(): { roles: Choices; backends: Choices } {
  const roles = useLiveView('agents', () => ({}));
  const backends = useLiveView('backends', () => ({}));
  return {
    roles: computed(
      () =>
        roles.data.value?.rows.flatMap(({ id, backend }) => (backend ? { value: id, label: id } : [])) ?? [],
    ),
    backends: computed(() => backends.data.value?.rows.map(({ id, label }) => ({ value: id, label })) ?? []),
  };
}
