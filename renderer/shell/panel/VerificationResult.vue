<script setup lang="ts">
import type { Verification } from '#contract/runs.ts';
import UiPill from '../../ui/UiPill.vue';
import UiTime from '../../ui/UiTime.vue';
import { shortSha } from '../../ui/words.ts';
import { RESULT_LOOKS } from './results.ts';

defineProps<{ verification: Verification | null; headSha: string | null }>();
</script>

<template>
  <div v-if="verification" class="stack">
    <div class="row">
      <UiPill :look="RESULT_LOOKS[verification.result]" />
      <code class="grow wrap">{{ verification.command }}</code>
      <span class="muted small"
        ><code>{{ shortSha(verification.sha) }}</code> · <UiTime :at="verification.at" ago
      /></span>
    </div>
    <p v-if="verification.result === 'skipped'" class="muted">
      Nothing was tested, because this repository has no verify command. A skip is not a pass.
    </p>
    <p v-if="headSha && headSha !== verification.sha">
      This result is for an earlier commit. <code>{{ shortSha(headSha) }}</code> has not been verified.
    </p>
    <pre v-if="verification.output.trim()" class="verbatim">{{ verification.output.trim() }}</pre>
  </div>
  <p v-else class="muted">
    Not verified. Skep runs the verify command on each commit that one of its agents makes.
  </p>
</template>
