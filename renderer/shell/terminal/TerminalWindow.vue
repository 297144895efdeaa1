<script setup lang="ts">
import { computed, watchEffect } from 'vue';
import OverlayHost from '../../ui/overlays/OverlayHost.vue';
import { useLiveView } from '../live-view.ts';
import { runName } from '../looks.ts';
import TerminalHead from './TerminalHead.vue';
import TerminalView from './TerminalView.vue';

const { terminal } = defineProps<{ terminal: string }>();
const { data } = useLiveView('run', () => ({ run: terminal }));
const run = computed(() => data.value?.meta ?? null);
const title = computed(() => (run.value ? runName(run.value) : 'Terminal'));

watchEffect(() => (document.title = title.value));
</script>

<template>
  <main>
    <h1 class="unseen">{{ title }}</h1>
    <TerminalHead :run="run" />
    <TerminalView :id="terminal" :focus-on="true" />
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
