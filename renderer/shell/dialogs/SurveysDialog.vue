<script setup lang="ts">
import { shallowRef } from 'vue';
import type { RepoRow } from '#contract/repos.ts';
import { call } from '../../bridge.ts';
import SurveyFields from '../repo-form/SurveyFields.vue';
import UiDialog from '../../ui/UiDialog.vue';

const { repo } = defineProps<{ repo: RepoRow }>();
const surveys = shallowRef([...repo.surveys]);
</script>

<template>
  <UiDialog
    :title="`Surveys of ${repo.name}`"
    description="A survey never takes the last free slot. Its cadence is set in Governor."
    confirm="Save surveys"
    :submit="() => call('repos.update', { repo: repo.name, surveys })"
    wide
  >
    <SurveyFields v-model="surveys" />
  </UiDialog>
</template>
