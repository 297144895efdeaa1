import { defineStore } from 'pinia';
import { ref, watch } from 'vue';
import { useNavigation } from '../navigation.ts';

/** Whether every live terminal is shown in place of the page. */
export const useGrid = defineStore('terminal-grid', () => {
  const navigation = useNavigation();
  const isOpen = ref(false);

  function toggle(): void {
    navigation.dock = null;
    isOpen.value = !isOpen.value;
  }

  // Going anywhere, or docking one terminal, leaves the grid.
  watch(
    [() => navigation.section, () => navigation.query, () => navigation.dock],
    () => (isOpen.value = false),
    {
      flush: 'sync',
    },
  );

  return { isOpen, toggle };
});
