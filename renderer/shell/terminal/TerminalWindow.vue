<script setup lang="ts">
import { Search } from '@lucide/vue';
import { computed, useTemplateRef, watchEffect } from 'vue';
import OverlayHost from '../../ui/overlays/OverlayHost.vue';
import UiButton from '../../ui/UiButton.vue';
import { useLiveView } from '../live-view.ts';
import { runName } from '../looks.ts';
import TerminalHead from './TerminalHead.vue';
import TerminalView from './TerminalView.vue';

const { terminal } = defineProps<{ terminal: string }>();
const view = useTemplateRef<InstanceType<typeof TerminalView>>('view');
const { data } = useLiveView('run', () => ({ run: terminal }));
const run = computed(() => data.value?.meta ?? null);
const title = computed(() => (run.value ? runName(run.value) : 'Terminal'));

watchEffect(() => (document.title = title.value));
</script>

<template>
  <main>
    <h1 class="unseen">{{ title }}</h1>
    <TerminalHead :run="run">
      <template #end
        ><UiButton kind="quiet" small :icon="Search" label="Find" :action="() => view?.find()"
      /></template>
    </TerminalHead>
    <TerminalView :id="terminal" ref="view" :focus-on="true" />
  </main>
  <OverlayHost />
</template>

<style scoped>
main {
  display: flex;
  flex-direction: column;
  height: 100%;
}
</style>
