<script setup lang="ts">
import type { Finding } from '#contract/runs.ts';
import UiMarkdown from '../../../ui/UiMarkdown.vue';
import { counted } from '../../../ui/words.ts';

defineProps<{ findings: Finding[] }>();
</script>

<template>
  <section class="card" aria-label="Findings">
    <h3>{{ counted(findings.length, 'finding') }}</h3>
    <details v-for="{ id, priority, title, detail, path, line } in findings" :key="id">
      <summary class="wrap">
        <span class="tag">{{ priority }}</span> {{ title }}
        <code v-if="path" class="muted">{{ line === null ? path : `${path}:${line}` }}</code>
      </summary>
      <UiMarkdown class="detail" :text="detail || 'The agent gave no more detail.'" />
    </details>
  </section>
</template>

<style scoped>
h3,
details {
  padding: 8px 12px;
}
details {
  border-top: 1px solid var(--line);
}
.detail {
  margin-top: 8px;
}
</style>
