<script setup lang="ts">
import { ShieldAlert } from '@lucide/vue';
import { useLiveView } from '../../shell/live-view.ts';
import { formatCount } from '../../ui/words.ts';
import { showRecentSensitive } from './audit-filter.ts';

const { data } = useLiveView('auditGlance', () => ({}));
</script>

<template>
  <dl v-if="data" class="facts figures">
    <dt>Events today</dt>
    <dd>{{ formatCount(data.meta.today) }}</dd>
    <dt>Sensitive, 24 hours</dt>
    <dd>
      <button
        v-if="data.meta.sensitive > 0"
        type="button"
        class="text-link"
        :aria-label="`Show the sensitive events of the last 24 hours: ${formatCount(data.meta.sensitive)}`"
        @click="showRecentSensitive"
      >
        <ShieldAlert />{{ formatCount(data.meta.sensitive) }}
      </button>
      <template v-else>0</template>
    </dd>
  </dl>
</template>

<style scoped>
button {
  display: inline-flex;
  align-items: center;
  gap: 5px;
  vertical-align: top;
}
button svg {
  width: 13px;
  height: 13px;
}
</style>
