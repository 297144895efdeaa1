<script setup lang="ts">
import { Check, History } from '@lucide/vue';
import { computed } from 'vue';
import type { ActivityRow } from '#contract/activity.ts';
import { phaseOf, STAGES } from '#contract/stages.ts';
import { itemMenu } from '../../shell/actions.ts';
import LeadButton from '../../shell/LeadButton.vue';
import { stageLook } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import { usePresence } from '../../ui/presence.ts';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTime from '../../ui/UiTime.vue';
import { localRef, shortRef } from '../../ui/words.ts';
import RowMarks from './RowMarks.vue';
import RowStatus from './RowStatus.vue';
import StageStrip from './StageStrip.vue';
import { eventWords, moverWords } from './words.ts';

/** How long the latest event is spelled out, before it is left to the history button. */
const NEWS_MS = 30_000;

const { row } = defineProps<{ row: ActivityRow; tabindex: number; chosen: boolean }>();
defineEmits<{ decide: [id: number, anchor: HTMLElement] }>();
const navigation = useNavigation();
const presence = usePresence();

const isNews = computed(
  () => row.latest !== null && row.latest.text !== row.why && presence.now - row.latest.at < NEWS_MS,
);

function history(): string {
  const { latest, acted } = row;
  return [acted?.id === latest?.id ? null : acted, latest]
    .flatMap((entry) => (entry ? eventWords(entry) : []))
    .join(' ');
}
</script>

<template>
  <div
    role="gridcell"
    class="choice"
    :class="{ coupled: row.train && row.train.size > 1 }"
    :data-row="row.id"
    :data-pull="row.pull?.ref"
  >
    <button
      type="button"
      role="checkbox"
      class="tick"
      :aria-checked="chosen"
      :aria-label="`Select ${row.ref}`"
      tabindex="-1"
    >
      <Check v-if="chosen" />
    </button>
  </div>
  <div v-tip="row.ref" role="gridcell" class="roomy mono muted reference">
    <span class="truncate">{{ shortRef(row.repo) }}</span><span>#{{ row.number }}</span>
  </div>
  <div role="gridcell" class="grow">
    <div class="row heading">
      <span class="truncate title">{{ row.title }}</span>
      <button
        v-if="row.closes[0]"
        v-tip="row.closes[0].title"
        type="button"
        class="truncate text-link small closes"
        :tabindex="tabindex"
        @click.stop="navigation.showItem(row.closes[0].ref, 'text')"
      >
        closes {{ row.closes.map(({ ref }) => localRef(ref, row.repo)).join(', ') }}
      </button>
      <RowMarks :row="row" />
    </div>
    <div class="truncate muted small">
      <span class="cramped">{{ shortRef(row.ref) }} · </span><RowStatus :row="row" :tabindex="tabindex" />
    </div>
  </div>
  <div role="gridcell" class="stage" :aria-description="`Phase: ${STAGES[row.stage].phase}`">
    <StageStrip :phase="phaseOf(row.stage)">
      <button
        v-if="row.band === 'needs-you'"
        v-tip="'See the question and your choices'"
        type="button"
        class="decide"
        aria-haspopup="dialog"
        :tabindex="tabindex"
        @click.stop="$emit('decide', row.id, $event.currentTarget as HTMLElement)"
      >
        <UiPill :look="stageLook(row)" />
      </button>
      <UiPill v-else v-tip="() => moverWords(row)" :look="stageLook(row)" />
    </StageStrip>
    <p v-if="isNews" class="truncate muted news">{{ row.latest!.text }}</p>
  </div>
  <div role="gridcell" class="roomy small numeric since">
    <UiTime :at="row.since" :class="row.stalled ? 'toned tone-bad' : 'muted'" />
    <button
      v-if="row.latest"
      v-tip="history"
      type="button"
      class="history"
      :class="{ acted: row.acted, stuck: row.stuck }"
      :aria-label="`History of ${row.ref}${row.acted ? ', on which you have acted' : ''}`"
      :tabindex="tabindex"
      @click.stop="navigation.showItem(row.ref, 'history')"
    >
      <History />
    </button>
  </div>
  <div role="gridcell" class="row actions">
    <LeadButton :row="row" :tabindex="tabindex" />
    <UiMenuButton :menu="itemMenu(row)" :tabindex="tabindex" />
  </div>
</template>

<style scoped>
.choice {
  display: grid;
  align-self: stretch;
  place-items: center start;
}
.coupled::before {
  content: '';
  position: absolute;
  inset: 0 auto -1px 8px;
  width: 2px;
  background: var(--blue);
}
.tick {
  position: relative;
  display: grid;
  width: 14px;
  height: 14px;
  place-content: center;
  border: 1px solid var(--track);
  border-radius: 4px;
}
/* A target that is easier to hit than the box. */
.tick::after {
  content: '';
  position: absolute;
  inset: -12px -8px;
}
.tick[aria-checked='true'] {
  border-color: var(--blue);
  background: var(--blue);
  color: var(--page);
}
.tick svg {
  width: 11px;
  stroke-width: 3.5;
}
.reference {
  display: flex;
}
.heading {
  overflow: hidden;
}
.title {
  font-weight: 480;
}
.closes {
  flex: none;
  max-width: 40%;
  outline-offset: -2px;
}
.stage {
  position: relative;
}
.decide {
  display: grid;
  border-radius: 11px;
}
.decide:hover {
  box-shadow: 0 0 0 1px var(--amber);
}
.news {
  position: absolute;
  inset: calc(50% + 10px) 10px auto;
  font-size: 10.5px;
  line-height: 15px;
  text-align: center;
}
.since {
  display: grid;
  grid-template-columns: 1fr 22px;
  align-items: center;
  gap: 4px;
  text-align: end;
}
.history {
  display: grid;
  height: 22px;
  place-content: center;
  border-radius: 11px;
  color: var(--muted);
}
.history svg {
  width: 13px;
}
.history:hover,
.acted {
  background: var(--chosen);
  color: var(--soft);
}
.history.stuck {
  background: var(--amber-wash);
  color: var(--amber);
}
.actions {
  justify-content: end;
  gap: 4px;
}
@container page (width < 1060px) {
  .news {
    display: none;
  }
}
</style>
