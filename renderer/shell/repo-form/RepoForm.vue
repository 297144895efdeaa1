<script setup lang="ts">
import { computed, useId } from 'vue';
import type { RepoOptions, RepoProposal, TrialResult } from '#contract/repos.ts';
import UiField from '../../ui/UiField.vue';
import CommandFields from '../dialogs/CommandFields.vue';
import CommandTest from './CommandTest.vue';
import ConventionFields from './ConventionFields.vue';
import CopyFields from './CopyFields.vue';
import FormFold from './FormFold.vue';
import MergeFields from './MergeFields.vue';
import NetworkFields from './NetworkFields.vue';
import { commandsOf, type Commands } from './options.ts';
import WorkFields from './WorkFields.vue';

const { found } = defineProps<{
  found: RepoProposal | null;
  test: (input: Commands & { job: string }) => Promise<TrialResult>;
}>();
/** Replaced whole at each change, so that it stays plain data which can cross the bridge. */
const options = defineModel<RepoOptions>({ required: true });
const folders = useId();
const subFolders = computed(() => found?.folders.flatMap(({ workdir }) => workdir ?? []) ?? []);

const conventions = computed(() => {
  const { merge, commit, title_style, pull_template, coverage_badge } = options.value;
  const parts = [
    merge,
    commit.sign_off && 'sign-off',
    commit.sign && 'signed',
    `${title_style} titles`,
    pull_template && 'template',
    coverage_badge && 'coverage badge',
  ];
  return parts.filter(Boolean).join(', ');
});

const network = computed(
  () =>
    [...(options.value.registries ? ['package registries'] : []), ...options.value.hosts].join(', ') ||
    'only the model',
);

const merging = computed(() => {
  const { review, sentinel, train, e2e } = options.value;
  const hasOwn = [review, sentinel, train].flatMap(Object.values).some((value) => value !== undefined);
  return `${hasOwn ? 'its own rules' : 'your general rules'}${e2e ? ', an end-to-end command' : ''}`;
});

function change(part: Partial<RepoOptions>): void {
  options.value = { ...options.value, ...part };
}

/** Commands follow the folder, unless they are the owner's own. */
function chooseFolder(typed: string): void {
  const { setup, verify } = options.value;
  const untouched = found?.folders.some((folder) => folder.setup === setup && folder.verify === verify);
  const workdir = typed || null;
  const next = untouched ? found?.folders.find((folder) => folder.workdir === workdir) : undefined;
  change({ workdir, ...(next && { setup: next.setup, verify: next.verify }) });
}
</script>

<template>
  <UiField
    :model-value="options.workdir ?? ''"
    label="Sub-folder"
    mono
    placeholder="The top of the repository"
    :list="folders"
    :hint="
      subFolders.length > 0
        ? `Projects found in ${subFolders.slice(0, 4).join(', ')}${subFolders.length > 4 ? ' and more' : ''}.`
        : undefined
    "
    @update:model-value="chooseFolder"
  />
  <datalist :id="folders"><option v-for="path in subFolders" :key="path" :value="path" /></datalist>
  <CommandFields
    :setup="options.setup ?? ''"
    :verify="options.verify ?? ''"
    @update:setup="change({ setup: $event || null })"
    @update:verify="change({ verify: $event || null })"
  />
  <CommandTest :commands="commandsOf(options)" :test="test" />
  <FormFold title="Files to copy" :gist="Object.keys(options.copy).join(', ') || 'none'">
    <CopyFields :model-value="options.copy" @update:model-value="change({ copy: $event })" />
  </FormFold>
  <FormFold title="Network" :gist="network"><NetworkFields v-model="options" /></FormFold>
  <FormFold title="Conventions" :gist="conventions"
    ><ConventionFields v-model="options" :found="found"
  /></FormFold>
  <FormFold
    title="What Skep may work on"
    :gist="Object.values(options.work).some(Boolean) ? 'its own rules' : 'your general rules'"
  >
    <WorkFields :model-value="options.work" @update:model-value="change({ work: $event })" />
  </FormFold>
  <FormFold title="Review and merging" :gist="merging"><MergeFields v-model="options" /></FormFold>
</template>
