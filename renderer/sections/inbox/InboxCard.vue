<script setup lang="ts">
import { useOverview } from '../../shell/overview.ts';
import { formatCount } from '../../ui/words.ts';

const overview = useOverview();
</script>

<template>
  <dl v-if="overview.summary" class="facts figures">
    <dt>Waiting</dt>
    <dd>{{ formatCount(overview.summary.inbox.waiting) }}</dd>
    <dt>Incidents</dt>
    <dd>{{ formatCount(overview.summary.inbox.kinds.incident) }}</dd>
    <dt>Snoozed</dt>
    <dd>{{ formatCount(overview.summary.inbox.snoozed) }}</dd>
  </dl>
</template>
