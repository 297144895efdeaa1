<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue';
import { revealCharacters } from '../reveal.ts';
import UiPill from '../UiPill.vue';
import UiRevealed from '../UiRevealed.vue';
import type { Remark } from './rows.ts';

const UiMarkdown = defineAsyncComponent(() => import('../UiMarkdown.vue'));

const { remark } = defineProps<{ remark: Remark; astray: boolean }>();
const place = computed(() => [remark.path, remark.line].filter(Boolean).join(':'));
</script>

<template>
  <div class="remark wrap" :class="`tone-${remark.look.tone}`" role="note">
    <div class="row heading">
      <UiPill :look="remark.look" />
      <strong class="grow"><UiRevealed :pieces="revealCharacters(remark.title)" /></strong>
    </div>
    <UiMarkdown v-if="remark.isMarkdown && remark.detail" :text="remark.detail" />
    <p v-else-if="remark.detail"><UiRevealed :pieces="revealCharacters(remark.detail)" /></p>
    <p class="small muted">
      {{ remark.by }}
      <template v-if="astray">
        · <code><UiRevealed :pieces="revealCharacters(place)" /></code>, which is not in this diff
      </template>
    </p>
  </div>
</template>

<style scoped>
.remark {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
  padding: 8px 14px 8px 15px;
  border-block: 1px solid var(--line);
  border-left: 3px solid var(--tone);
  background: var(--card);
}
.heading {
  align-items: start;
  line-height: 22px;
}
</style>
