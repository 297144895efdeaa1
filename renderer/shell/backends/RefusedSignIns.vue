<script setup lang="ts">
import { computed } from 'vue';
import type { BackendRow } from '#contract/agents.ts';
import UiNotice from '../../ui/UiNotice.vue';
import { useLiveView } from '../live-view.ts';
import { useNavigation } from '../navigation.ts';
import { remediesOf, type Remedy } from './remedies.ts';
import RemedyButtons from './RemedyButtons.vue';

const navigation = useNavigation();
const { data } = useLiveView('backends', () => ({}));
const refused = computed(() => data.value?.rows.filter(({ hold }) => hold?.cause === 'signed-out') ?? []);

function remedies(backend: BackendRow): Remedy[] {
  const own = remediesOf(backend);
  if (!backend.gateway) return own;
  return [{ label: 'Show gateways', run: () => navigation.go('agents', { tab: 'clis' }) }, ...own];
}
</script>

<template>
  <section v-if="refused.length > 0" class="refused" aria-label="Refused sign-ins">
    <UiNotice v-for="backend in refused" :key="backend.id" tone="attention">
      <strong>{{ backend.label }} cannot work, so its runs wait.</strong>
      {{
        backend.gateway
          ? `The gateway “${backend.gateway}” refused its key.`
          : 'Its sign-in or key was refused.'
      }}
      <template #actions><RemedyButtons :remedies="remedies(backend)" /></template>
    </UiNotice>
  </section>
</template>

<style scoped>
.refused {
  display: grid;
  flex: none;
  gap: 6px;
  padding: 8px 14px 8px var(--gutter);
  border-bottom: 1px solid var(--line);
}
.refused > * {
  align-items: center;
}
.refused :deep(svg) {
  margin-top: 0;
}
</style>
