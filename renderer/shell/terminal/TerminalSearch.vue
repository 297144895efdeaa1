<script setup lang="ts">
import { X } from '@lucide/vue';
import { SearchAddon, type ISearchOptions } from '@xterm/addon-search';
import type { Terminal } from '@xterm/xterm';
import { onMounted, onUnmounted, ref, useTemplateRef, watch } from 'vue';
import UiButton from '../../ui/UiButton.vue';
import { formatCount } from '../../ui/words.ts';
import FindBox from './FindBox.vue';

const OPTIONS: ISearchOptions = {
  decorations: {
    matchBackground: '#3a2d5c',
    matchOverviewRuler: '#c6a8ff',
    activeMatchBorder: '#ecedf0',
    activeMatchColorOverviewRuler: '#ecedf0',
  },
};

const { terminal, request } = defineProps<{
  terminal: Terminal;
  /** Takes the keyboard whenever this changes. */
  request: unknown;
}>();
const emit = defineEmits<{ close: [] }>();
const box = useTemplateRef<{ focus: () => void }>('box');
const query = ref('');
const result = ref('');
const search = new SearchAddon();

terminal.loadAddon(search);
search.onDidChangeResults(({ resultIndex, resultCount }) => {
  const count = formatCount(resultCount);
  if (resultCount === 0) result.value = query.value && 'No matches';
  // The addon stops counting at its limit.
  else result.value = resultIndex < 0 ? `${count} or more` : `${formatCount(resultIndex + 1)} of ${count}`;
});

function step(backwards: boolean): void {
  if (backwards) search.findPrevious(query.value, OPTIONS);
  else search.findNext(query.value, OPTIONS);
}

// The newest output is nearest, so a search begins upwards.
watch(query, () => {
  result.value = '';
  search.findPrevious(query.value, OPTIONS);
});
watch(
  () => request,
  () => box.value?.focus(),
);
onMounted(() => box.value?.focus());
onUnmounted(() => search.dispose());
</script>

<template>
  <div class="row floating search" @keydown.esc.prevent.stop="emit('close')" @contextmenu.stop>
    <FindBox ref="box" v-model="query" label="Find in the terminal" :result="result" :step="step" />
    <UiButton kind="quiet" small :icon="X" label="Close search" :action="() => emit('close')" />
  </div>
</template>

<style scoped>
.search {
  position: absolute;
  z-index: 12;
  top: 4px;
  right: 18px;
  max-width: calc(100% - 36px);
  padding: 4px;
  color: var(--text);
}
</style>
