<script setup lang="ts">
import { storeToRefs } from 'pinia';
import { formatLimit, formatShare, levelName, MODE_NAMES } from '../../shell/governor-words.ts';
import { useOverview } from '../../shell/overview.ts';

const { summary, spend, paused } = storeToRefs(useOverview());
</script>

<template>
  <dl v-if="summary" class="facts figures">
    <dt>Level</dt>
    <dd>{{ levelName(summary.level) }}</dd>
    <dt>Mode</dt>
    <dd>{{ paused ? 'Paused' : MODE_NAMES[summary.mode] }}</dd>
    <dt>Queued runs</dt>
    <dd>{{ summary.runs.queued }}</dd>
    <template v-if="spend">
      <dt>Budget</dt>
      <dd>{{ formatLimit(spend.limit) ? `${formatShare(spend.share)} used` : 'No limit' }}</dd>
    </template>
  </dl>
</template>
