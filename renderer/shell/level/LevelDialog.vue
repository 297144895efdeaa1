<script setup lang="ts">
import { computed, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { messageOf } from '#contract/errors.ts';
import type { LevelPreview } from '#contract/governor.ts';
import { LEVELS } from '#contract/levels.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { levelName } from '../governor-words.ts';
import { useOverview } from '../overview.ts';
import DryRun from './DryRun.vue';
import IssueTicks from './IssueTicks.vue';
import { LEVEL_ALLOWS } from './level-words.ts';

/** With a repository, the dialog pins that one instead of changing Skep's own level. */
const { repo } = defineProps<{ repo?: string }>();
const overview = useOverview();
const group = useTemplateRef<HTMLElement>('group');

const general = computed(() => overview.summary!.level);
/** Null is to follow Skep's own. */
const current = computed(() =>
  repo ? (overview.repos.find(({ name }) => name === repo)?.level ?? null) : general.value,
);
const chosen = ref(current.value);
const choices = computed(() => [
  ...(repo ? [{ level: null, name: "Skep's own level", allows: `Now ${levelName(general.value)}.` }] : []),
  ...LEVELS.map((level) => ({ level, name: levelName(level), allows: LEVEL_ALLOWS[level - 1] })),
]);

const preview = shallowRef<LevelPreview | null>(null);
const problem = ref<string | null>(null);
const unticked = shallowRef<ReadonlySet<string>>(new Set());
const keepBack = computed(() =>
  (preview.value?.issues ?? []).map(({ item }) => item).filter((item) => unticked.value.has(item)),
);

watch([chosen, general], async (_now, _before, onCleanup) => {
  let isStale = false;
  onCleanup(() => (isStale = true));
  [preview.value, problem.value] = [null, null];
  try {
    const found = await call('level.preview', { level: chosen.value ?? general.value, repo });
    if (!isStale) preview.value = found;
  } catch (error) {
    if (!isStale) problem.value = messageOf(error);
  }
});

const confirm = computed(() =>
  chosen.value === null ? "Follow Skep's level" : `${repo ? 'Pin to' : 'Set'} level ${chosen.value}`,
);
const disabled = computed(() => {
  if (chosen.value === current.value) return 'Choose another level first.';
  return preview.value ? null : 'The dry run has not ended.';
});

async function save(): Promise<void> {
  const level = chosen.value;
  await call('level.set', { level, repo, keepBack: keepBack.value });
  useOverlays().toast(`${repo ?? 'Skep'} is at ${levelName(level ?? general.value)}.`);
}

// After the dialog has focused its first field, which need not be the chosen one.
onMounted(() => setTimeout(() => group.value?.querySelector<HTMLElement>(':checked')?.focus()));
</script>

<template>
  <UiDialog
    :title="repo ? `Level of ${repo}` : 'Autonomy level'"
    description="How much Skep does without being asked. Only level 6 merges with no click of yours."
    :confirm="confirm"
    :disabled="disabled"
    :submit="save"
    wide
  >
    <div ref="group" role="radiogroup" aria-label="Level">
      <label v-for="{ level, name, allows } in choices" :key="name" class="row level">
        <input v-model="chosen" type="radio" name="level" :value="level" />
        <strong>{{ name }}</strong>
        <span class="grow muted">{{ allows }}</span>
        <span v-if="level === current" class="tag">Now</span>
      </label>
    </div>
    <p v-if="chosen === current" class="muted">Choose a level to see what it would do with today's queue.</p>
    <UiNotice v-else-if="problem">{{ problem }}</UiNotice>
    <UiProgress v-else-if="!preview" label="Trying it on today's queue" />
    <section v-else class="stack" aria-label="Dry run">
      <h3>With today's queue</h3>
      <DryRun :preview="preview" :ticked="preview.issues.length - keepBack.length" />
      <IssueTicks v-if="preview.issues.length > 0" v-model="unticked" :issues="preview.issues" />
    </section>
  </UiDialog>
</template>

<style scoped>
.level {
  min-height: 28px;
  padding: 2px 8px;
  border-radius: var(--radius);
}
.level:has(:checked) {
  background: var(--chosen);
}
.level input {
  margin: 0;
}
.level strong {
  flex: 0 0 142px;
}
section {
  gap: 8px;
}
</style>
