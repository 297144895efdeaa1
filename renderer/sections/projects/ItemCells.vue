<script setup lang="ts">
import { ChevronDown, ChevronRight, CircleDot, GitPullRequest } from '@lucide/vue';
import { computed } from 'vue';
import type { ItemLine } from '#contract/projects.ts';
import { itemMenu } from '../../shell/actions.ts';
import LeadButton from '../../shell/LeadButton.vue';
import { stageLook } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTime from '../../ui/UiTime.vue';
import { counted, localRef, shortRef } from '../../ui/words.ts';

const MOST_LABELS = 3;

const { line } = defineProps<{ line: ItemLine; tabindex: number }>();
defineEmits<{ fold: [expanded: boolean] }>();
const navigation = useNavigation();

const notes = computed(() => {
  const { epic, matches, item } = line;
  const children = epic && counted(epic.children, 'open child', 'open children');
  return [
    !matches && 'Shown for context',
    epic && (epic.matching < epic.children ? `${epic.matching} of ${children} in this filter` : children),
    epic?.cycle && "They wait for each other, so they keep the epic's order",
    item.why,
  ]
    .filter(Boolean)
    .join(' · ');
});
</script>

<template>
  <div role="gridcell" class="row grow" :class="{ nested: line.nested }">
    <span class="row mark muted">
      <UiButton
        v-if="line.epic"
        kind="quiet"
        small
        :icon="line.epic.expanded ? ChevronDown : ChevronRight"
        :label="`Children of #${line.item.number}`"
        :aria-expanded="line.epic.expanded"
        :tabindex="tabindex"
        :action="() => $emit('fold', !line.epic!.expanded)"
      />
      <GitPullRequest v-else-if="line.item.kind === 'pr'" role="img" aria-label="Pull request" />
      <CircleDot v-else role="img" aria-label="Issue" />
    </span>
    <div class="grow">
      <div class="row heading">
        <span class="truncate title" :class="{ muted: !line.matches }">{{ line.item.title }}</span>
        <span
          v-for="label in line.item.labels.slice(0, MOST_LABELS)"
          :key="label"
          class="tag truncate roomy"
          >{{ label }}</span
        >
        <span v-if="line.item.labels.length > MOST_LABELS" class="muted small roomy"
          >+{{ line.item.labels.length - MOST_LABELS }}</span
        >
      </div>
      <div class="truncate muted small">
        <span class="numeric">{{ shortRef(line.item.ref) }}</span> ·
        <template v-for="epic in line.partOf" :key="epic">
          <button
            type="button"
            class="text-link"
            :tabindex="tabindex"
            @click.stop="navigation.showItem(epic, 'text')"
          >
            part of {{ localRef(epic, line.item.repo) }}
          </button>
          ·
        </template>
        {{ notes }}
      </div>
    </div>
  </div>
  <div role="gridcell" class="row stage"><UiPill :look="stageLook(line.item)" /></div>
  <div role="gridcell" class="roomy end muted small numeric"><UiTime :at="line.item.since" /></div>
  <div role="gridcell" class="row actions">
    <LeadButton :row="line.item" :tabindex="tabindex" />
    <UiMenuButton :menu="itemMenu(line.item)" :tabindex="tabindex" />
  </div>
</template>

<style scoped>
.nested {
  align-self: stretch;
  margin-left: 11px;
  padding-left: 14px;
  border-left: 2px solid var(--line-strong);
}
.mark {
  flex: none;
  justify-content: center;
  width: 24px;
}
.heading {
  gap: 6px;
}
.title {
  font-weight: 480;
}
.tag {
  flex: none;
  max-width: 110px;
}
.end {
  text-align: end;
}
.actions {
  justify-content: end;
  gap: 4px;
}
@container page (width < 760px) {
  .roomy {
    display: none;
  }
}
@container page (width < 480px) {
  .stage {
    display: none;
  }
}
</style>
