<script setup lang="ts">
import { ExternalLink } from '@lucide/vue';
import type { ItemDetail } from '#contract/items.ts';
import { desktop } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';
import UiPill from '../../ui/UiPill.vue';
import { RESULT_LOOKS } from './results.ts';
import VerificationResult from './VerificationResult.vue';

defineProps<{ item: ItemDetail }>();
</script>

<template>
  <div class="stack padded">
    <h3>Checks on the forge</h3>
    <p v-if="!item.pull && !item.checks" class="muted">
      Checks belong to an open pull request, and there is none.
    </p>
    <p v-else-if="!item.checks" class="muted">Unknown: its checks have not been read yet.</p>
    <p v-else-if="item.checks.length === 0" class="muted">The forge reports no checks for this commit.</p>
    <ul v-else class="stack" aria-label="Checks">
      <li v-for="({ name, state, url }, index) in item.checks" :key="index" class="row">
        <UiPill :look="RESULT_LOOKS[state]" />
        <span class="grow wrap">{{ name }}</span>
        <UiButton
          v-if="url"
          kind="quiet"
          small
          :icon="ExternalLink"
          :label="`Open ${name} in the browser`"
          :action="() => desktop('openLink', { url })"
        />
      </li>
    </ul>
    <h3 class="apart">Verification by Skep</h3>
    <VerificationResult :verification="item.verification" :head-sha="item.pull?.headSha ?? null" />
  </div>
</template>

<style scoped>
h3 {
  margin-bottom: -4px;
}
.apart {
  margin-top: 10px;
}
</style>
