<script setup lang="ts">
import { Pause, Play, Search } from '@lucide/vue';
import { storeToRefs } from 'pinia';
import { computed } from 'vue';
import { LEVEL_NAMES } from '#contract/stages.ts';
import { isMac } from '../bridge.ts';
import { vTip } from '../ui/overlays/tip.ts';
import UiButton from '../ui/UiButton.vue';
import { counted } from '../ui/words.ts';
import SyncStatus from './accounts/SyncStatus.vue';
import { formatLimit, formatShare, formatSpend, MODE_NAMES, PERIOD_NAMES } from './governor-words.ts';
import { useNavigation } from './navigation.ts';
import { useOverview } from './overview.ts';
import { openPalette } from './palette.ts';
import { changeLevel } from './questions.ts';

const overview = useOverview();
const navigation = useNavigation();
const { summary, spend, paused } = storeToRefs(overview);
const share = computed(() =>
  spend.value && formatLimit(spend.value.limit) ? `${formatShare(spend.value.share)} of budget` : '',
);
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
      <button type="button" class="muted fact level" aria-haspopup="dialog" @click="changeLevel()">
        <strong>L{{ summary.level }}</strong
        ><span class="spare">&nbsp;{{ LEVEL_NAMES[summary.level - 1] }}</span>
      </button>
      <button type="button" class="muted numeric fact" @click="navigation.go('governor')">
        <strong>{{ paused ? 'Paused' : MODE_NAMES[summary.mode] }}</strong> · {{ summary.runs.working }} of
        {{ counted(summary.agentLimit, 'agent') }}
      </button>
      <button
        v-if="spend"
        v-tip="'An estimate at list prices, of the use that agents report'"
        type="button"
        class="muted numeric fact"
        @click="navigation.go('governor', { tab: 'budget' })"
      >
        <span :class="{ spare: share }"
          ><strong>{{ formatSpend(spend) }}</strong> {{ PERIOD_NAMES[spend.period]
          }}{{ share && ' · ' }}</span
        >
        <span :class="{ 'toned tone-bad': spend.state !== 'ok' }">{{ share }}</span>
      </button>
      <SyncStatus :summary="summary" />
      <UiButton
        class="pause"
        :kind="paused ? 'primary' : 'plain'"
        :icon="paused ? Play : Pause"
        :tip="
          paused
            ? 'Interrupted agents carry on where they were'
            : 'Interrupts the agents at work and starts nothing new, until you resume'
        "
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
.fact {
  height: 28px;
}
.fact:hover {
  color: var(--text);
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
@media (width < 1240px) {
  .bar {
    gap: 12px;
  }
  .spare {
    display: none;
  }
}
</style>
