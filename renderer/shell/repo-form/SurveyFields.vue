<script setup lang="ts">
import { LEVELS, rightOf, roleData, SURVEY_ROLES } from '#contract/levels.ts';
import { vTip } from '../../ui/overlays/tip.ts';

const surveys = defineModel<string[]>({ required: true });

function note(role: string): string {
  const first = LEVELS.find((level) => rightOf(role, level));
  return roleData(role)!.surveyHours!.some(Boolean) ? `from L${first}` : 'no cadence yet';
}
</script>

<template>
  <div class="stack surveys" role="group" aria-label="Surveys">
    <p>
      <strong>Which roles should survey it?</strong>
      <span class="muted small">
        Each looks it over on its cadence when it has changed, unasked, and that uses tokens.</span
      >
    </p>
    <div class="roles">
      <label v-for="role in SURVEY_ROLES" :key="role" v-tip="roleData(role)!.about" class="row">
        <input v-model="surveys" type="checkbox" :value="role" :aria-description="roleData(role)!.about" />
        <span
          >{{ role }} <span class="muted small">{{ note(role) }}</span></span
        >
      </label>
    </div>
  </div>
</template>

<style scoped>
.surveys {
  gap: 6px;
}
.roles {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(176px, 1fr));
  gap: 0 8px;
}
label {
  gap: 4px;
  height: 26px;
}
</style>
