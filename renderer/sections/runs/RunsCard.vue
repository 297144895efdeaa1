<script setup lang="ts">
import { RUN_LOOKS } from '../../shell/looks.ts';
import { useOverview } from '../../shell/overview.ts';
import { formatCount } from '../../ui/words.ts';

const ENDED = ['done', 'failed', 'stopped'] as const;
const overview = useOverview();
</script>

<template>
  <dl class="facts figures">
    <dt>Live</dt>
    <dd>{{ formatCount(overview.counts.live) }}</dd>
    <template v-for="state in ENDED" :key="state">
      <dt>{{ RUN_LOOKS[state].label }}</dt>
      <dd>{{ formatCount(overview.summary?.runs[state] ?? 0) }}</dd>
    </template>
  </dl>
</template>
