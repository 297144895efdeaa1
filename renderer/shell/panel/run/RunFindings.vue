<script setup lang="ts">
import type { Finding } from '#contract/runs.ts';
import UiMarkdown from '../../../ui/UiMarkdown.vue';
import { counted } from '../../../ui/words.ts';

defineProps<{
  findings: Finding[];
  /** Folded while the run is live, or they would push the newest messages out of sight. */
  open: boolean;
}>();
</script>

<template>
  <section class="card" aria-label="Findings">
    <details :open="open">
      <summary>
        <strong>{{ counted(findings.length, 'finding') }}</strong>
      </summary>
      <details v-for="{ id, priority, title, detail, path, line } in findings" :key="id" class="finding">
        <summary class="wrap">
          <span class="tag">{{ priority }}</span> {{ title }}
          <code v-if="path" class="muted">{{ line === null ? path : `${path}:${line}` }}</code>
        </summary>
        <UiMarkdown class="detail" :text="detail || 'The agent gave no more detail.'" />
      </details>
    </details>
  </section>
</template>

<style scoped>
summary {
  padding: 8px 12px;
}
.finding {
  border-top: 1px solid var(--line);
}
.detail {
  padding: 0 12px 10px;
}
</style>
