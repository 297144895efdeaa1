<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import type { ActivityGroup } from '#contract/activity.ts';
import { PHASES } from '#contract/stages.ts';
import { counted, formatCount } from '../../ui/words.ts';

defineProps<{ group: ActivityGroup; tabindex: number }>();
</script>

<template>
  <div role="rowheader" aria-colspan="3" class="group">
    <!-- Its click reaches the row, which folds. -->
    <button type="button" class="row name" :aria-expanded="!group.folded" :tabindex="tabindex">
      <component :is="group.folded ? ChevronRight : ChevronDown" class="muted" />
      <strong class="truncate">{{ group.repo }}</strong>
      <span class="muted small numeric">
        {{ counted(group.size, 'row') }}
        <template v-if="group.attention"
          >· {{ counted(group.attention, 'needs', 'need') }} attention</template
        >
      </span>
    </button>
  </div>
  <div role="gridcell" class="stage">
    <div class="phases muted small numeric">
      <span v-for="(count, index) in group.phases" :key="index">
        <template v-if="count"
          >{{ formatCount(count) }}<span class="unseen"> in {{ PHASES[index] }}</span></template
        >
      </span>
    </div>
  </div>
</template>

<style scoped>
.group {
  grid-column: 1 / stage;
}
.name {
  gap: 11px;
  max-width: 100%;
  white-space: nowrap;
}
</style>
