<script setup lang="ts">
import { ChevronDown, ChevronUp, ListTree } from '@lucide/vue';
import { sumBy } from 'es-toolkit';
import { computed } from 'vue';
import type { Diff } from '#contract/diff.ts';
import { openMenu } from '../overlays/menu.ts';
import UiButton from '../UiButton.vue';
import { counted, formatCount, shortSha } from '../words.ts';

const { diff } = defineProps<{
  diff: Diff;
  unfinished: boolean;
  /** How many files hold invisible characters. */
  suspect: number;
  findings: number;
}>();
const emit = defineEmits<{ file: [path: string]; finding: [by: 1 | -1] }>();
const omitted = computed(() => diff.files.filter((file) => file.omitted).length);

function total(key: 'additions' | 'deletions'): string {
  return formatCount(sumBy(diff.files, (file) => file[key]));
}

function listFiles(event: MouseEvent): void {
  const commands = diff.files.map(({ path }) => ({ label: path, run: () => emit('file', path) }));
  openMenu(event, { label: 'Files', commands });
}
</script>

<template>
  <div class="row summary small">
    <span>{{ counted(diff.files.length, 'file') }}</span>
    <span class="tone-good toned numeric">+{{ total('additions') }}</span>
    <span class="tone-bad toned numeric">−{{ total('deletions') }}</span>
    <span class="commit muted">
      <template v-if="unfinished">so far</template>
      <template v-else
        >at <code>{{ shortSha(diff.headSha) }}</code></template
      >
      <span v-if="omitted" class="flag"> · {{ omitted }} not shown</span>
      <span v-if="suspect" class="flag"> · invisible characters in {{ counted(suspect, 'file') }}</span>
    </span>
    <slot />
    <span v-if="findings" class="row findings">
      <span class="muted">{{ counted(findings, 'finding') }}</span>
      <UiButton
        kind="quiet"
        small
        :icon="ChevronUp"
        label="Previous finding"
        tip="Previous finding (P)"
        :action="() => emit('finding', -1)"
      />
      <UiButton
        kind="quiet"
        small
        :icon="ChevronDown"
        label="Next finding"
        tip="Next finding (N)"
        :action="() => emit('finding', 1)"
      />
    </span>
    <UiButton
      v-if="diff.files.length > 1"
      kind="quiet"
      small
      :icon="ListTree"
      aria-haspopup="menu"
      tip="In the diff, ] goes to the next file and [ to the previous"
      :action="listFiles"
      >Go to file</UiButton
    >
  </div>
</template>

<style scoped>
.summary {
  flex: none;
  flex-wrap: wrap;
  row-gap: 0;
  min-height: 36px;
  padding: 4px 10px 4px 18px;
}
.commit {
  flex: auto;
}
.flag {
  color: var(--violet);
}
.findings {
  gap: 2px;
}
</style>
