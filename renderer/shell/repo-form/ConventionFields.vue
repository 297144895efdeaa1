<script setup lang="ts">
import { computed, useId } from 'vue';
import type { RepoOptions, RepoProposal } from '#contract/repos.ts';
import { MERGE_METHODS } from '#contract/settings.ts';
import UiField from '../../ui/UiField.vue';

const DEFAULT_METHOD = "The repository's default";

const { found } = defineProps<{ found: RepoProposal | null }>();
const options = defineModel<RepoOptions>({ required: true });
const templates = useId();
const methods = computed(() => [
  ...new Set([
    DEFAULT_METHOD,
    ...(found?.mergeMethods ?? MERGE_METHODS),
    options.value.merge ?? DEFAULT_METHOD,
  ]),
]);

function change(part: Partial<RepoOptions>): void {
  options.value = { ...options.value, ...part };
}

function changeCommit(part: Partial<RepoOptions['commit']>): void {
  change({ commit: { ...options.value.commit, ...part } });
}
</script>

<template>
  <UiField
    :model-value="options.merge ?? DEFAULT_METHOD"
    label="Merge method"
    :options="methods"
    @update:model-value="change({ merge: MERGE_METHODS.find((method) => method === $event) ?? null })"
  />
  <div class="row">
    <div class="grow">
      <UiField
        :model-value="options.commit.name ?? ''"
        label="Commit name"
        :placeholder="found?.identity?.name"
        @update:model-value="changeCommit({ name: $event })"
      />
    </div>
    <div class="grow">
      <UiField
        :model-value="options.commit.email ?? ''"
        label="Commit email"
        :placeholder="found?.identity?.email"
        @update:model-value="changeCommit({ email: $event })"
      />
    </div>
  </div>
  <label class="row"
    ><input
      type="checkbox"
      :checked="options.commit.sign_off"
      @change="changeCommit({ sign_off: !options.commit.sign_off })"
    />Sign off each commit in my name</label
  >
  <label class="row"
    ><input
      type="checkbox"
      :checked="options.commit.sign"
      @change="changeCommit({ sign: !options.commit.sign })"
    />Sign each commit with my git key, which agents never see</label
  >
  <UiField
    :model-value="options.title_style"
    label="Title style"
    :options="['plain', 'conventional']"
    @update:model-value="change({ title_style: $event === 'plain' ? 'plain' : 'conventional' })"
  />
  <UiField
    :model-value="options.pull_template ?? ''"
    label="Pull request template"
    mono
    :list="templates"
    @update:model-value="change({ pull_template: $event || null })"
  />
  <datalist :id="templates"><option v-for="path in found?.templates" :key="path" :value="path" /></datalist>
  <UiField
    :model-value="options.coverage_badge ?? ''"
    label="Coverage badge"
    mono
    hint="Skep fetches this address to show test coverage."
    @update:model-value="change({ coverage_badge: $event || null })"
  />
</template>
