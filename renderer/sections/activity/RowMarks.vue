<script setup lang="ts">
import { CirclePause, History, Hourglass, Undo2 } from '@lucide/vue';
import { computed } from 'vue';
import type { ActivityRow } from '#contract/activity.ts';
import { STAGES } from '#contract/stages.ts';
import type { Look } from '../../ui/command.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import { eventWords, holdWords } from './words.ts';

const { row } = defineProps<{ row: ActivityRow }>();

const marks = computed(() => {
  const { stuck, acted, stalled, setBackFrom, hold, stage, mover } = row;
  const found: (Look & { tip: string })[] = [];
  if (stuck && acted)
    found.push({ label: 'Acted, still stuck', icon: History, tone: 'attention', tip: eventWords(acted) });
  if (stalled) {
    const tip =
      mover === 'agent' ? 'Its agent has gone quiet.' : 'It has been at this stage for unusually long.';
    found.push({ label: 'Stalled', icon: Hourglass, tone: 'bad', tip });
  }
  if (setBackFrom) {
    const tip = `It fell back from “${STAGES[setBackFrom].label}”. The mark goes when it is as far again.`;
    found.push({ label: 'Set back', icon: Undo2, tone: mover === 'owner' ? 'bad' : 'neutral', tip });
  }
  if (hold && stage !== 'held') {
    const label = hold.by === 'level' ? 'Level hold' : 'Held';
    found.push({ label, icon: CirclePause, tone: 'neutral', tip: `${holdWords(hold)}.` });
  }
  return found;
});
</script>

<template>
  <span
    v-for="{ label, icon, tone, tip } in marks"
    :key="label"
    v-tip="tip"
    class="row toned mark"
    :class="`tone-${tone}`"
    :aria-description="tip"
    ><component :is="icon" /><span class="word">{{ label }}</span></span
  >
</template>

<style scoped>
.mark {
  position: relative;
  flex: none;
  gap: 3px;
  font-size: 11px;
  font-weight: 500;
}
.mark svg {
  width: 12px;
  height: 12px;
}
@container page (width < 760px) {
  .word {
    position: absolute;
    opacity: 0;
    pointer-events: none;
  }
}
</style>
