<script setup lang="ts">
import { useLiveView } from '../../shell/live-view.ts';
import { useOverview } from '../../shell/overview.ts';
import RepoCard from './RepoCard.vue';

const overview = useOverview();
const { data } = useLiveView('projects', () => ({}));
</script>

<template>
  <div class="scroll">
    <div v-if="data" class="cards">
      <RepoCard
        v-for="repo in overview.repos"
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
/* Cards below the fold are not laid out, so many repositories open as quickly as a few. */
.cards > * {
  contain-intrinsic-height: auto 250px;
  content-visibility: auto;
}
</style>
