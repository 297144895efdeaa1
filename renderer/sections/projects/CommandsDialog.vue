<script setup lang="ts">
import { ref } from 'vue';
import type { RepoRow } from '#contract/repos.ts';
import { call } from '../../bridge.ts';
import CommandFields from '../../shell/dialogs/CommandFields.vue';
import UiDialog from '../../ui/UiDialog.vue';

const { repo } = defineProps<{ repo: RepoRow }>();
const setup = ref(repo.setup ?? '');
const verify = ref(repo.verify ?? '');

function save(): Promise<void> {
  return call('repos.update', {
    repo: repo.name,
    setup: setup.value.trim() || null,
    verify: verify.value.trim() || null,
  });
}
</script>

<template>
  <UiDialog
    :title="`Commands for ${repo.name}`"
    description="Skep runs them in a checkout of its own, never in yours."
    confirm="Save commands"
    :submit="save"
  >
    <CommandFields v-model:setup="setup" v-model:verify="verify" />
  </UiDialog>
</template>
