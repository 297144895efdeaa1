import { xor } from 'es-toolkit';
import { computed, type ComputedRef } from 'vue';
import { remembered } from '../../ui/remembered.ts';

export interface StoredFilter<Filter> {
  filter: ComputedRef<Filter>;
  replace: (next: Filter) => void;
  change: (changes: Filter) => void;
  toggle: (facet: keyof Filter, value: string) => void;
}

/** A filter that outlives a restart. One that cannot be read narrows nothing. */
export function storedFilter<Filter extends object>(key: string): StoredFilter<Filter> {
  const stored = remembered<string>(key, '{}');
  const filter = computed(() => {
    try {
      return { ...(JSON.parse(stored.value) as Filter) };
    } catch {
      return {} as Filter;
    }
  });
  const replace = (next: Filter): void => void (stored.value = JSON.stringify(next));
  const change = (changes: Filter): void => replace({ ...filter.value, ...changes });
  return {
    filter,
    replace,
    change,
    toggle: (facet, value) =>
      change({ [facet]: xor((filter.value[facet] ?? []) as string[], [value]) } as Filter),
  };
}
