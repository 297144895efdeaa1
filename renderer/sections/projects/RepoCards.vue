<script setup lang="ts">
import { ref, watch } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useOverview } from '../../shell/overview.ts';
import RepoCard from './RepoCard.vue';

const FIRST_SCREEN = 8;

const overview = useOverview();
const { data } = useLiveView('projects', () => ({}));

// The cards below the fold wait for the first paint, so many repositories open as quickly as a few.
const most = ref(FIRST_SCREEN);
watch(data, () => requestIdleCallback(() => (most.value = Infinity), { timeout: 200 }), { once: true });
</script>

<template>
  <div class="scroll">
    <div v-if="data" class="cards">
      <RepoCard
        v-for="repo in overview.repos.slice(0, most)"
        :key="repo.id"
        :repo="repo"
        :counts="data.rows.find(({ id }) => id === repo.id)"
      />
    </div>
  </div>
</template>

<style scoped>
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(500px, 100%), 1fr));
  gap: 12px;
  padding: 4px 14px 20px var(--gutter);
}
.cards > * {
  contain-intrinsic-height: auto 250px;
  content-visibility: auto;
}
</style>
