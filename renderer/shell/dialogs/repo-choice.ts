import { computed, ref, type ComputedRef, type Ref } from 'vue';
import { useOverview } from '../overview.ts';

export function useRepoChoice(preferred?: string): { names: ComputedRef<string[]>; chosen: Ref<string> } {
  const overview = useOverview();
  const names = computed(() => overview.repos.map(({ name }) => name));
  return { names, chosen: ref(preferred ?? names.value[0] ?? '') };
}
