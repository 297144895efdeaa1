<script setup lang="ts">
import { storeToRefs } from 'pinia';
import { formatCount } from '../../ui/words.ts';
import { useReviewCounts } from './counts.ts';

const { counts } = storeToRefs(useReviewCounts());
</script>

<template>
  <dl v-if="counts" class="facts figures">
    <dt>Pull requests</dt>
    <dd>{{ formatCount(counts.open) }}</dd>
    <dt>Waiting for you</dt>
    <dd>{{ formatCount(counts.columns['needs-you']) }}</dd>
    <dt>On their way to merge</dt>
    <dd>{{ formatCount(counts.columns.approved) }}</dd>
  </dl>
</template>
