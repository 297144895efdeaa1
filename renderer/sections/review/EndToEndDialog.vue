<script setup lang="ts">
import { onMounted, useTemplateRef } from 'vue';
import type { DeliveryRow } from '#contract/deliveries.ts';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import { shortRef, shortSha } from '../../ui/words.ts';

const { delivery } = defineProps<{ delivery: DeliveryRow }>();
const output = useTemplateRef<HTMLElement>('output');

// What went wrong is usually printed last.
onMounted(() => requestAnimationFrame(() => output.value?.scrollTo(0, output.value.scrollHeight)));
</script>

<template>
  <UiDialog
    wide
    :title="`The end-to-end test ${delivery.e2e?.state === 'failed' ? 'failed' : 'could not be run'}`"
    :description="`After the merge of ${shortRef(delivery.id)}${delivery.e2e?.sha ? `, on commit ${shortSha(delivery.e2e.sha)}` : ''}.`"
    confirm="Test again"
    :submit="() => call('deliveries.retest', { item: delivery.id })"
  >
    <pre ref="output" class="verbatim output" tabindex="0" role="region" aria-label="Output">{{
      delivery.e2e?.output
    }}</pre>
  </UiDialog>
</template>

<style scoped>
.output {
  max-height: 50vh;
  overflow: auto;
}
</style>
