<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import type { FileDiff } from '#contract/diff.ts';
import { revealCharacters } from '../reveal.ts';
import UiRevealed from '../UiRevealed.vue';
import { counted, formatCount } from '../words.ts';

defineProps<{ file: FileDiff; collapsed: boolean; invisible: boolean; findings: number }>();
</script>

<template>
  <button type="button" class="row head small inset-focus" :aria-expanded="!collapsed">
    <component :is="collapsed ? ChevronRight : ChevronDown" class="muted" />
    <span class="grow wrap">
      <strong class="mono"><UiRevealed :pieces="revealCharacters(file.path)" /></strong>
      <span v-if="file.status !== 'modified'" class="muted tag">{{ file.status }}</span>
      <span v-if="file.mode" class="tag flag">{{ file.mode }}</span>
      <span v-if="invisible" class="tag flag">invisible characters</span>
      <span v-if="findings" class="tag">{{ counted(findings, 'finding') }}</span>
    </span>
    <span v-if="file.additions" class="tone-good toned numeric">+{{ formatCount(file.additions) }}</span>
    <span v-if="file.deletions" class="tone-bad toned numeric">−{{ formatCount(file.deletions) }}</span>
  </button>
</template>

<style scoped>
.head {
  width: 100%;
  padding: 7px 14px 7px 12px;
  border-block: 1px solid var(--line);
  background: var(--frame);
}
.tag {
  display: inline-block;
  margin-left: 8px;
}
.flag {
  padding: 0 6px;
  border-radius: 4px;
  background: var(--violet-wash);
  color: var(--violet);
}
</style>
