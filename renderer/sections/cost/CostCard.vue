<script setup lang="ts">
import { useLiveView } from '../../shell/live-view.ts';
import { formatAmount } from './words.ts';

const { data } = useLiveView('costGlance', () => ({ range: 'week' }));
</script>

<template>
  <dl v-if="data" class="facts figures">
    <dt>Estimate, 7 days</dt>
    <dd>{{ formatAmount(data.meta.total) }}</dd>
    <dt>Tokens, 7 days</dt>
    <dd>{{ formatAmount(data.meta.total, 'tokens') }}</dd>
    <template v-if="data.meta.unknownRuns > 0">
      <dt>Runs of unknown use</dt>
      <dd>{{ data.meta.unknownRuns }}</dd>
    </template>
  </dl>
</template>
