<script setup lang="ts">
import { computed } from 'vue';
import type { LevelPreview } from '#contract/governor.ts';
import { counted } from '../../ui/words.ts';
import { formatDollars, formatLimit } from '../governor-words.ts';
import { formatTokens } from '../pulse-words.ts';
import { RIGHT_NAMES } from './level-words.ts';

const { preview, ticked } = defineProps<{ preview: LevelPreview; ticked: number }>();

const rights = computed(() =>
  [...Map.groupBy(preview.rights, ({ to }) => to)].map(
    ([to, changes]) => `${RIGHT_NAMES[to ?? 'none']}: ${changes.map(({ role }) => role).join(', ')}`,
  ),
);

const cost = computed(() => {
  const { runs, typical, ceiling } = preview.cost;
  const scaled = (amount: number | null): number => ((amount ?? 0) * ticked) / preview.issues.length;
  const most = formatLimit({ dollars: scaled(ceiling.dollars), tokens: scaled(ceiling.tokens) });
  const bound = most ? `At most ${most} in all, at one run each.` : 'Only its time limit bounds a run.';
  if (!typical) return `No earlier run to estimate from. ${bound}`;
  // Use with no known price adds up to nothing, which must not read as free.
  const dollars =
    typical.dollars > 0 ? ` and ${formatDollars(scaled(typical.dollars))}` : ', at an unknown price';
  return `Roughly ${formatTokens(scaled(typical.tokens))} tokens${dollars}, going by ${counted(runs, 'earlier run')}. ${bound}`;
});
</script>

<template>
  <dl class="facts">
    <dt>Rights</dt>
    <dd>
      <p v-for="line in rights" :key="line">{{ line }}</p>
      <p v-if="rights.length === 0">No role's rights change.</p>
    </dd>
    <dt>Issues</dt>
    <dd>
      Skep would take {{ ticked > 0 ? counted(ticked, 'more issue') : 'no more issues' }} unasked.
      <template v-if="preview.alreadyTaken > 0"
        >It takes {{ counted(preview.alreadyTaken, 'issue') }} already.</template
      >
    </dd>
    <template v-if="ticked > 0">
      <dt>Cost</dt>
      <dd>{{ cost }} The budget applies.</dd>
    </template>
    <template v-if="preview.stops > 0">
      <dt>Stops</dt>
      <dd>
        <strong>{{ counted(preview.stops, 'unattended run') }}</strong> would stop. The work so far is kept.
      </dd>
    </template>
    <template v-if="preview.pinned.length > 0">
      <dt>Unchanged</dt>
      <dd class="wrap">Pinned to a level: {{ preview.pinned.join(', ') }}</dd>
    </template>
  </dl>
</template>
