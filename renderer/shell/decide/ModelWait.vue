<script setup lang="ts">
import { watch } from 'vue';
import { useLiveView } from '../live-view.ts';

const { run } = defineProps<{ run: string }>();
const emit = defineEmits<{ ended: [] }>();
const { data } = useLiveView('run', () => ({ run }));

watch(
  () => data.value?.meta?.endedAt,
  (endedAt) => endedAt && emit('ended'),
);
</script>

<template>
  <span><strong>Ask a model.</strong> {{ data?.meta?.why }}</span>
</template>
