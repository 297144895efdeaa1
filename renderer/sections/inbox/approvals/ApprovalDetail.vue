<script setup lang="ts">
import { FileDiff } from '@lucide/vue';
import type { ApprovalRow } from '#contract/approvals.ts';
import { revealCharacters, revealMarkdown } from '../../../ui/reveal.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import UiRevealed from '../../../ui/UiRevealed.vue';

defineProps<{ row?: ApprovalRow }>();
defineEmits<{ showChanges: [] }>();
</script>

<template>
  <section :key="row?.id" class="stack detail inset-focus" aria-label="The request in full" tabindex="0">
    <template v-if="row">
      <h2 class="wrap">
        <UiRevealed :pieces="revealCharacters(row.what)" />
        <span class="muted">{{ row.item ?? row.repo }}</span>
      </h2>
      <strong v-if="row.title" class="wrap"><UiRevealed :pieces="revealCharacters(row.title)" /></strong>
      <pre v-if="row.text" class="verbatim"><UiRevealed :pieces="revealMarkdown(row.text)" /></pre>
      <div v-if="row.sha" class="row">
        <UiButton :icon="FileDiff" :action="() => $emit('showChanges')">Show changes</UiButton>
        <code class="truncate muted">{{ row.sha }}</code>
      </div>
      <UiNotice v-for="({ path, detail }, index) in row.concerns" :key="index" tone="attention"
        ><code v-if="path && !detail.includes(path)">{{ path }}: </code>{{ detail }}</UiNotice
      >
    </template>
    <p v-else class="muted">Choose a row to read it in full. Space ticks it, and Ctrl/Cmd-A ticks all.</p>
  </section>
</template>

<style scoped>
.detail {
  flex: none;
  gap: 8px;
  height: 32%;
  padding: 12px var(--gutter);
  overflow-y: auto;
  border-top: 1px solid var(--line-strong);
}
h2 .muted {
  margin-left: 8px;
  font-weight: 400;
}
</style>
