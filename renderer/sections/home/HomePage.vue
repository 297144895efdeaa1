<script setup lang="ts">
import { computed } from 'vue';
import { useOverview } from '../../shell/overview.ts';
import FirstRun from './FirstRun.vue';
import HomeDashboard from './HomeDashboard.vue';

const overview = useOverview();
// Settings that could not be read may well list repositories.
const firstRun = computed(() => overview.summary?.repos === 0 && !overview.summary.settingsProblem);
</script>

<template>
  <FirstRun v-if="firstRun" />
  <HomeDashboard v-else />
</template>
