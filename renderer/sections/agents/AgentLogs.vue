<script setup lang="ts">
import { ScrollText } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import type { RunRow } from '#contract/runs.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { RUN_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import RunLog from '../../shell/terminal/RunLog.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { formatCount, formatMoment, shortRef } from '../../ui/words.ts';

const MOST_RUNS = 50;

defineProps<{ roles: string[] }>();
const navigation = useNavigation();
const role = computed(() => navigation.query.role);
const { data, problem } = useLiveView('runs', () => ({ role: role.value, limit: MOST_RUNS }));

// A run that starts later joins the list, and does not take the place of the log that is being read.
const chosen = shallowRef<RunRow | undefined>();
watch(data, (after, before) => {
  const rows = after?.rows ?? [];
  if (!chosen.value || after?.params.role !== before?.params.role)
    chosen.value = rows.find(({ state }) => state !== 'queued') ?? rows[0];
});

const runs = computed(() => {
  const rows = data.value?.rows ?? [];
  return !chosen.value || rows.some(({ id }) => id === chosen.value!.id) ? rows : [...rows, chosen.value];
});
const options = computed(() =>
  runs.value.map(({ id, item, repo, title, state, createdAt }) => ({
    value: id,
    label: [formatMoment(createdAt), shortRef(item ?? repo), title, RUN_LOOKS[state].label].join(' · '),
  })),
);
</script>

<template>
  <div class="row choices">
    <UiField
      label="Role"
      :model-value="role ?? ''"
      :options="[{ value: '', label: 'All roles' }, ...roles]"
      @update:model-value="navigation.refine({ role: $event || undefined })"
    />
    <UiField
      v-if="chosen"
      label="Run"
      :model-value="chosen.id"
      :options="options"
      @update:model-value="chosen = runs.find(({ id }) => id === $event)"
    />
    <UiButton v-if="data && data.meta.total > MOST_RUNS" :action="() => navigation.go('runs', { role })"
      >All {{ formatCount(data.meta.total) }} runs</UiButton
    >
  </div>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <RunLog v-else-if="chosen" :key="chosen.id" :run="chosen.id" class="shown" />
  <UiEmpty
    v-else-if="data"
    :icon="ScrollText"
    title="No logs yet"
    text="All that an agent prints in a run shows here."
  >
    <UiButton :action="() => navigation.go('runs')">Go to Runs</UiButton>
  </UiEmpty>
</template>

<style scoped>
.choices {
  display: grid;
  flex: none;
  grid-template-columns: 160px minmax(0, 560px) max-content;
  align-items: end;
  padding: 12px 14px 12px var(--gutter);
}
.shown {
  border-top: 1px solid var(--line);
}
</style>
