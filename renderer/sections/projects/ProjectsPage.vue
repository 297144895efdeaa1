<script setup lang="ts">
import { BookMarked, Plus } from '@lucide/vue';
import { useOverview } from '../../shell/overview.ts';
import { addRepository } from '../../shell/questions.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import { counted } from '../../ui/words.ts';
import RepoCard from './RepoCard.vue';

const overview = useOverview();
</script>

<template>
  <SectionPage :status="counted(overview.repos.length, 'repository', 'repositories')">
    <template v-if="overview.repos.length > 0" #actions>
      <UiButton :icon="Plus" :action="addRepository">Add repository</UiButton>
    </template>
    <div v-if="overview.repos.length > 0" class="scroll">
      <div class="cards"><RepoCard v-for="repo in overview.repos" :key="repo.id" :repo="repo" /></div>
    </div>
    <UiEmpty
      v-else
      :icon="BookMarked"
      title="No repositories yet"
      text="Add a git folder on this computer, or a repository on Gitea or Forgejo."
    >
      <UiButton kind="primary" :action="addRepository">Add repository</UiButton>
    </UiEmpty>
  </SectionPage>
</template>

<style scoped>
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(460px, 100%), 1fr));
  gap: 12px;
  padding: 4px 14px 20px var(--gutter);
}
</style>
