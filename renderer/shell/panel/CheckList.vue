<script setup lang="ts">
import { ExternalLink } from '@lucide/vue';
import type { ForgeCheck } from '#contract/items.ts';
import { desktop } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';
import UiPill from '../../ui/UiPill.vue';
import { RESULT_LOOKS } from './results.ts';

defineProps<{ checks: ForgeCheck[] | null }>();
</script>

<template>
  <p v-if="!checks" class="muted">Unknown: its checks have not been read yet.</p>
  <p v-else-if="checks.length === 0" class="muted">The forge reports no checks for this commit.</p>
  <ul v-else class="stack" aria-label="Checks">
    <li v-for="({ name, state, url }, index) in checks" :key="index" class="row">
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
</template>
