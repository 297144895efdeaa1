<script setup lang="ts">
import { Pause, Play, Search } from '@lucide/vue';
import { storeToRefs } from 'pinia';
import { LEVEL_NAMES } from '#contract/stages.ts';
import { isMac } from '../bridge.ts';
import UiButton from '../ui/UiButton.vue';
import { counted } from '../ui/words.ts';
import SyncStatus from './accounts/SyncStatus.vue';
import { useOverview } from './overview.ts';
import { openPalette } from './questions.ts';

const overview = useOverview();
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
        ><strong>L{{ summary.level }}</strong
        ><span class="spare">&nbsp;{{ LEVEL_NAMES[summary.level - 1] }}</span></span
      >
      <span class="muted numeric">
        <template v-if="paused"><strong>Paused</strong> · </template>
        <strong>{{ summary.runs.working }}</strong> of {{ counted(summary.agentLimit, 'agent') }}
        <span class="spare">at work</span>
      </span>
      <SyncStatus :summary="summary" />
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
  flex: 0 1000 340px;
  min-width: 96px;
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
.pause {
  min-width: 98px;
}
@media (width < 1100px) {
  .bar {
    gap: 12px;
  }
  .spare {
    display: none;
  }
}
</style>
