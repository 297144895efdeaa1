<script setup lang="ts">
import { computed } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useOverview } from '../../shell/overview.ts';
import { formatCount } from '../../ui/words.ts';

const MOST = 6;
const overview = useOverview();
const { data } = useLiveView('open-items', () => ({}));
const lines = computed(() =>
  overview.repos
    .slice(0, MOST)
    .map((repo) => ({ ...repo, open: data.value?.rows.find(({ id }) => id === repo.id)?.count ?? 0 })),
);
</script>

<template>
  <ul>
    <li v-for="{ id, name, problem, limited, syncedAt, open } in lines" :key="id" class="row">
      <span class="grow truncate muted">{{ name }}</span>
      <span v-if="limited" class="muted">Waiting for quota</span>
      <span v-else-if="problem" class="tone-bad toned">Not syncing</span>
      <span v-else-if="data" class="numeric">{{
        syncedAt ? `${formatCount(open)} open` : 'Not read yet'
      }}</span>
    </li>
    <li v-if="overview.repos.length > MOST" class="muted">and {{ overview.repos.length - MOST }} more</li>
    <li v-if="lines.length === 0" class="muted">No repositories yet</li>
  </ul>
</template>

<style scoped>
li + li {
  margin-top: 5px;
}
</style>
