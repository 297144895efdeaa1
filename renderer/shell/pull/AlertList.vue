<script setup lang="ts">
import { ShieldAlert } from '@lucide/vue';
import { SENTINEL_RULES, type Alert } from '#contract/sentinel.ts';
import PlaceLink from './PlaceLink.vue';

defineProps<{ alerts: Alert[]; go?: (path: string, line: number | null) => void }>();
</script>

<template>
  <ul class="stack alerts" aria-label="Alerts">
    <li v-for="({ rule, path, line, detail }, index) in alerts" :key="index" class="row">
      <ShieldAlert class="muted" />
      <div class="grow">
        <strong>{{ SENTINEL_RULES[rule] }}</strong>
        <p class="muted wrap">{{ detail }}</p>
        <PlaceLink :path="path" :line="line" :go="go" />
      </div>
    </li>
  </ul>
</template>

<style scoped>
.alerts {
  gap: 6px;
}
li {
  align-items: start;
}
svg {
  margin-top: 2px;
}
</style>
