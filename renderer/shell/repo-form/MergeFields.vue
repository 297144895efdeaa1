<script setup lang="ts">
import type { RepoOptions } from '#contract/repos.ts';
import { PERSPECTIVES } from '#contract/review.ts';
import { SENTINEL_RULES, type SentinelRule } from '#contract/sentinel.ts';
import UiField from '../../ui/UiField.vue';
import ChoiceField from './ChoiceField.vue';
import NamesField from './NamesField.vue';
import TickFields from './TickFields.vue';

type Part = 'review' | 'sentinel' | 'train';

const AUTO: [RepoOptions['review']['auto'], string][] = [
  ['all', 'All pull requests'],
  ['own', "Only Skep's own"],
  ['off', 'None'],
];
const GATE: [RepoOptions['review']['gate'], string][] = [
  ['on', 'Yes'],
  ['shadow', 'No, but record it'],
  ['off', 'No'],
];
const YES_NO: [boolean, string][] = [
  [true, 'Yes'],
  [false, 'No'],
];
const RULES = Object.entries(SENTINEL_RULES) as [SentinelRule, string][];

const options = defineModel<RepoOptions>({ required: true });

function named<Value>(...values: Value[]): [Value, string][] {
  return values.map((value) => [value, String(value)]);
}

function change<Name extends Part>(part: Name, keys: RepoOptions[Name]): void {
  options.value = { ...options.value, [part]: { ...options.value[part], ...keys } };
}
</script>

<template>
  <p class="muted small">Put commas between names. An empty field follows your general settings.</p>
  <div class="pairs">
    <ChoiceField
      label="Review unasked, from level 3"
      :choices="AUTO"
      :model-value="options.review.auto"
      @update:model-value="change('review', { auto: $event })"
    />
    <ChoiceField
      label="Rounds of repair"
      :choices="named(0, 1, 2, 3, 4, 5, 6)"
      :model-value="options.review.rounds"
      @update:model-value="change('review', { rounds: $event })"
    />
    <ChoiceField
      label="An unasked merge needs an approving review"
      :choices="GATE"
      :model-value="options.review.gate"
      @update:model-value="change('review', { gate: $event })"
    />
    <ChoiceField
      label="An unasked merge needs a person's request"
      :choices="GATE"
      :model-value="options.review.intent_gate"
      @update:model-value="change('review', { intent_gate: $event })"
    />
  </div>
  <TickFields
    label="Choose its perspectives, with one review for each"
    :choices="named(...PERSPECTIVES)"
    :model-value="options.review.perspectives"
    @update:model-value="change('review', { perspectives: $event })"
  />
  <TickFields
    label="Choose the sentinel's rules to switch off"
    :choices="RULES"
    :model-value="options.sentinel.off"
    @update:model-value="change('sentinel', { off: $event })"
  />
  <NamesField
    label="More sensitive paths"
    hint="A change to one raises an alert. Such as billing/**"
    :model-value="options.sentinel.paths"
    @update:model-value="change('sentinel', { paths: $event })"
  />
  <NamesField
    label="Paths that are not sensitive"
    hint="Such as examples/**"
    :model-value="options.sentinel.ignore"
    @update:model-value="change('sentinel', { ignore: $event })"
  />
  <NamesField
    label="Trusted bots"
    hint="Their code is run, and their version-only bumps raise no alert. Such as dependabot[bot]"
    :model-value="options.sentinel.bots"
    @update:model-value="change('sentinel', { bots: $event })"
  />
  <div class="pairs">
    <ChoiceField
      label="Test on top of the base before merging"
      :choices="YES_NO"
      :model-value="options.train.test"
      @update:model-value="change('train', { test: $event })"
    />
    <ChoiceField
      label="Most to test together"
      :choices="named(1, 2, 5, 10, 20, 50)"
      :model-value="options.train.batch"
      @update:model-value="change('train', { batch: $event })"
    />
    <ChoiceField
      label="Most updates of one branch"
      :choices="named(0, 1, 3, 5, 10, 20)"
      :model-value="options.train.updates"
      @update:model-value="change('train', { updates: $event })"
    />
    <UiField
      label="Soak time"
      placeholder="Such as 30m"
      :model-value="options.train.soak ?? ''"
      @update:model-value="change('train', { soak: $event || undefined })"
    />
  </div>
  <UiField
    label="End-to-end command"
    mono
    hint="Runs on the base branch after a merge. You are told if it fails."
    :model-value="options.e2e ?? ''"
    @update:model-value="options = { ...options, e2e: $event || null }"
  />
</template>

<style scoped>
.pairs {
  display: grid;
  grid-template-columns: 1fr 1fr;
  align-items: end;
  gap: 12px;
}
</style>
