<script setup lang="ts">
import type { RunDetail } from '#contract/runs.ts';
import { call } from '../../../bridge.ts';
import { useOverlays } from '../../../ui/overlays/store.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiNotice from '../../../ui/UiNotice.vue';

const { run } = defineProps<{ run: RunDetail }>();

async function allow(host: string): Promise<void> {
  await call('runs.allowHost', { run: run.id, host });
  useOverlays().toast(`Runs in ${run.repo} may now reach ${host}`);
}
</script>

<template>
  <UiNotice tone="neutral">
    <span
      ><strong>Refused by the sandbox.</strong> Allowing a host opens it to every run in {{ run.repo }}.</span
    >
    <ul aria-label="Refused hosts">
      <li v-for="host in run.refusedHosts" :key="host" class="row">
        <code class="grow wrap">{{ host }}</code>
        <UiButton small :label="`Allow ${host}`" :action="() => allow(host)">Allow</UiButton>
      </li>
    </ul>
  </UiNotice>
</template>

<style scoped>
ul {
  max-height: 104px;
  overflow-y: auto;
}
li {
  padding: 3px;
  padding-left: 0;
}
</style>
