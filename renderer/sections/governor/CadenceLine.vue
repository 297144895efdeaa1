<script setup lang="ts">
import { RotateCcw } from '@lucide/vue';
import prettyMs from 'pretty-ms';
import { computed, ref, useId } from 'vue';
import type { Cadence, CadenceRow } from '#contract/governor.ts';
import { MODES, type Mode } from '#contract/levels.ts';
import type { RepoRow } from '#contract/repos.ts';
import { call } from '../../bridge.ts';
import { RIGHT_NAMES } from '../../shell/level/level-words.ts';
import { useOverview } from '../../shell/overview.ts';
import { refusalOf } from '../../shell/search/save-setting.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiPopover from '../../ui/UiPopover.vue';
import SavedInput from './SavedInput.vue';

const { row } = defineProps<{ row: CadenceRow; current: Mode }>();
const overview = useOverview();
const problems = ref<Partial<Record<Mode, string | null>>>({});
const problem = computed(() => Object.values(problems.value).find(Boolean));
const problemId = useId();
const name = computed(() => `${row.role}'s ${row.duty}`);

function written(cadence: Cadence): string {
  if (cadence === null) return 'off';
  return cadence === 0 ? 'continuous' : prettyMs(cadence, { secondsDecimalDigits: 3 });
}

function save(mode: Mode, cadence: string): Promise<string | null> {
  return refusalOf(call('governor.setCadence', { role: row.role, duty: row.duty, mode, cadence }));
}

async function switchSurvey(event: Event, { name: repo, surveys }: RepoRow): Promise<void> {
  const box = event.target as HTMLInputElement;
  const others = surveys.filter((role) => role !== row.role);
  await useOverlays().attempt(box, () =>
    call('repos.update', { repo, surveys: box.checked ? [...others, row.role] : others }).catch(
      (error: unknown) => {
        box.checked = !box.checked;
        throw error;
      },
    ),
  );
}
</script>

<template>
  <tr>
    <th scope="row">
      <div>{{ row.role }}</div>
      <div class="muted small truncate">{{ RIGHT_NAMES[row.right ?? 'none'] }}</div>
    </th>
    <td v-for="mode in MODES" :key="mode" :class="{ current: mode === current }">
      <SavedInput
        :problem="problems[mode] ?? null"
        :value="written(row.cadences[mode])"
        :save="(text) => save(mode, text)"
        :class="{ muted: row.cadences[mode] === null }"
        :aria-label="`${name} while ${mode}`"
        :aria-errormessage="problems[mode] ? problemId : undefined"
        @update:problem="problems[mode] = $event"
      />
    </td>
    <td>
      <UiPopover
        v-if="row.duty === 'survey'"
        :label="row.repos.length > 0 ? 'On in' : 'Nowhere'"
        :count="row.repos.length"
      >
        <label v-for="repo in overview.repos" :key="repo.id" class="row repo">
          <input
            type="checkbox"
            :checked="repo.surveys.includes(row.role)"
            @change="switchSurvey($event, repo)"
          />
          {{ repo.name }}
        </label>
        <p v-if="overview.withoutRepo" class="muted repo">{{ overview.withoutRepo }}</p>
      </UiPopover>
      <span v-else class="muted small">All</span>
    </td>
    <td>
      <UiButton
        v-if="row.edited"
        kind="quiet"
        small
        :icon="RotateCcw"
        :label="`Reset ${name}`"
        :action="() => call('settings.set', { path: ['agents', row.role, row.key], value: null })"
      />
    </td>
  </tr>
  <tr v-if="problem">
    <td colspan="7">
      <UiNotice :id="problemId">{{ problem }}</UiNotice>
    </td>
  </tr>
</template>

<style scoped>
th,
td {
  padding: 4px;
  border-top: 1px solid var(--line);
}
th {
  padding-left: 0;
  font-weight: 500;
  text-align: start;
}
th .small {
  font-weight: 400;
}
.current {
  background: var(--hover);
}
.text-box {
  width: 100%;
  padding: 0 6px;
}
.repo {
  padding: 4px 10px 4px 4px;
}
</style>
