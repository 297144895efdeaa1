<script setup lang="ts">
import type { RunDetail } from '#contract/runs.ts';
import VerificationResult from '../VerificationResult.vue';

defineProps<{ run: RunDetail }>();
</script>

<template>
  <div class="stack padded">
    <p v-if="run.pulse.tests && run.verifications.length === 0">
      The last tests that the agent ran by itself {{ run.pulse.tests }}.
    </p>
    <VerificationResult :verification="run.verifications[0] ?? null" :head-sha="run.headSha" />
    <template v-if="run.verifications.length > 1">
      <h3>Earlier</h3>
      <VerificationResult
        v-for="earlier in run.verifications.slice(1)"
        :key="`${earlier.sha} ${earlier.at}`"
        :verification="earlier"
        :head-sha="null"
      />
    </template>
  </div>
</template>

<style scoped>
h3 {
  padding-top: 14px;
  border-top: 1px solid var(--line);
}
</style>
