<script setup lang="ts">
import { CircleAlert, Pause, Play, Search } from '@lucide/vue';
import { storeToRefs } from 'pinia';
import { LEVEL_NAMES } from '#contract/stages.ts';
import { isMac } from '../bridge.ts';
import UiButton from '../ui/UiButton.vue';
import UiTime from '../ui/UiTime.vue';
import { counted } from '../ui/words.ts';
import { useNavigation } from './navigation.ts';
import { useOverview } from './overview.ts';
import { openPalette } from './questions.ts';

const overview = useOverview();
const navigation = useNavigation();
const { summary, paused } = storeToRefs(overview);
</script>

<template>
  <header class="row bar" data-landmark>
    <button
      type="button"
      class="row muted search"
      :aria-keyshortcuts="isMac ? 'Meta+K' : 'Control+K'"
      @click="openPalette"
    >
      <Search /><span class="grow truncate">Search or run a command</span>
      <kbd aria-hidden="true">{{ isMac ? '⌘K' : 'Ctrl K' }}</kbd>
    </button>
    <template v-if="summary">
      <span class="muted level"
        ><strong>L{{ summary.level }}</strong> {{ LEVEL_NAMES[summary.level - 1] }}</span
      >
      <span class="muted numeric">
        <template v-if="paused"><strong>Paused</strong> · </template>
        <strong>{{ summary.runs.working }}</strong> of {{ counted(summary.agentLimit, 'agent') }} at work
      </span>
      <button
        v-if="summary.reposWithProblems > 0"
        type="button"
        class="row tone-bad toned trouble"
        @click="navigation.go('projects')"
      >
        <CircleAlert />{{ counted(summary.reposWithProblems, 'repository', 'repositories') }} not syncing
      </button>
      <span v-else-if="summary.syncedAt" class="muted">Synced <UiTime :at="summary.syncedAt" ago /></span>
      <span v-else-if="summary.remoteRepos > 0" class="muted">Not synced yet</span>
      <UiButton
        class="pause"
        :kind="paused ? 'primary' : 'plain'"
        :icon="paused ? Play : Pause"
        :action="overview.togglePause"
      >
        {{ paused ? 'Resume' : 'Pause all' }}
      </UiButton>
    </template>
  </header>
</template>

<style scoped>
.bar {
  flex: none;
  gap: 18px;
  height: 46px;
  padding: 0 14px 0 var(--gutter);
  border-bottom: 1px solid var(--line);
  white-space: nowrap;
}
.search {
  flex: 0 1 340px;
  min-width: 0;
  height: 30px;
  padding: 0 10px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--card);
}
.search:hover {
  border-color: var(--line-strong);
}
.level {
  margin-left: auto;
}
strong {
  color: var(--text);
  font-weight: 560;
}
.trouble {
  gap: 5px;
}
.trouble:hover {
  text-decoration: underline;
}
.pause {
  min-width: 98px;
}
</style>
