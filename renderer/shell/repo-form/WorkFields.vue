<script setup lang="ts">
import type { RepoOptions } from '#contract/repos.ts';
import NamesField from './NamesField.vue';

type List = keyof RepoOptions['work'];

const LISTS: { key: List; label: string; hint: string }[] = [
  {
    key: 'trusted_authors',
    label: 'Trusted authors',
    hint: 'Their words reach agents, like those of people with write access.',
  },
  { key: 'required_labels', label: 'Required labels', hint: 'An issue needs one of these.' },
  { key: 'exempt_labels', label: 'Exempt labels', hint: 'An item with one of these is left alone.' },
  { key: 'hold_labels', label: 'Hold labels', hint: 'As well as hold, on-hold and do-not-merge.' },
];

const work = defineModel<RepoOptions['work']>({ required: true });
</script>

<template>
  <p class="muted small">Put commas between names. An empty field follows your general settings.</p>
  <NamesField
    v-for="{ key, label, hint } in LISTS"
    :key="key"
    :model-value="work[key]"
    :label="label"
    :hint="hint"
    @update:model-value="work = { ...work, [key]: $event }"
  />
</template>
