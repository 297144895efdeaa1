<script setup lang="ts">
import { useOverview } from '../../shell/overview.ts';
import { formatCount } from '../../ui/words.ts';

const overview = useOverview();
</script>

<template>
  <dl class="facts figures">
    <dt>Open</dt>
    <dd>
      {{ overview.repos.some(({ syncedAt }) => syncedAt) ? formatCount(overview.counts.open) : 'Unknown' }}
    </dd>
    <dt>Merged</dt>
    <dd>{{ formatCount(overview.summary?.merged ?? 0) }}</dd>
  </dl>
</template>
