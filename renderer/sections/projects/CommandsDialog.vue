<script setup lang="ts">
import { shallowRef } from 'vue';
import type { RepoOptions, RepoProposal, RepoRow } from '#contract/repos.ts';
import { call } from '../../bridge.ts';
import { useJob } from '../../shell/repo-form/job.ts';
import JobProgress from '../../shell/repo-form/JobProgress.vue';
import { changesBetween } from '../../shell/repo-form/options.ts';
import RepoForm from '../../shell/repo-form/RepoForm.vue';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiNotice from '../../ui/UiNotice.vue';

const { repo } = defineProps<{ repo: RepoRow }>();
const { progress, run, cancel } = useJob();
const { problem, perform } = useTask();
const saved = shallowRef<RepoOptions | null>(null);
const options = shallowRef<RepoOptions | null>(null);
const found = shallowRef<RepoProposal | null>(null);

void perform(async () => (saved.value = options.value = await call('repos.options', { repo: repo.name })));

/** Fills in the form. Finding nothing never clears what the owner has set. */
async function detect(): Promise<void> {
  const proposal = await run((job) => call('repos.detect', { repo: repo.name, job }));
  if (!proposal) return;
  const now = options.value!;
  const commands = proposal.folders.find(({ workdir }) => workdir === now.workdir);
  found.value = proposal;
  options.value = {
    ...now,
    setup: commands?.setup ?? now.setup,
    verify: commands?.verify ?? now.verify,
    commit: {
      ...now.commit,
      sign: now.commit.sign || proposal.commit.sign,
      sign_off: now.commit.sign_off || proposal.commit.sign_off,
    },
    title_style: now.title_style === 'plain' ? proposal.title_style : now.title_style,
    pull_template: proposal.pull_template ?? now.pull_template,
    coverage_badge: proposal.coverage_badge ?? now.coverage_badge,
  };
}

function save(): Promise<void> {
  return call('repos.update', { repo: repo.name, ...changesBetween(saved.value!, options.value!) });
}
</script>

<template>
  <UiDialog
    :title="`Settings for ${repo.name}`"
    description="Skep runs the commands in a checkout of its own, never in yours."
    confirm="Save settings"
    :disabled="options ? null : 'The settings have not been read yet.'"
    :submit="save"
    wide
  >
    <JobProgress v-if="progress" :progress="progress" :cancel="cancel" />
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <UiNotice v-else-if="found" tone="neutral">{{
      ['This is what Skep found. Nothing changes until you save.', ...found.notes].join('\n')
    }}</UiNotice>
    <RepoForm
      v-if="options"
      v-model="options"
      :found="found"
      :test="(input) => call('repos.test', { repo: repo.name, ...input })"
    />
    <template #aside>
      <UiButton v-if="options" kind="quiet" :action="() => perform(detect)">Detect again</UiButton>
    </template>
  </UiDialog>
</template>
