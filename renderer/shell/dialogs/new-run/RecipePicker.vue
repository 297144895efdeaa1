<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { Recipe } from '#contract/recipes.ts';
import { call } from '../../../bridge.ts';
import { useTask } from '../../../ui/task.ts';
import ChoiceList from './ChoiceList.vue';

const ENDINGS = {
  change: 'Ends in a pull request.',
  report: 'Ends in a report.',
};

const chosen = defineModel<string>({ required: true });
const recipes = shallowRef<Recipe[]>([]);
const { problem, perform } = useTask();
void perform(async () => (recipes.value = await call('recipes.list', {})));

const choices = computed(() =>
  recipes.value.map(({ id, title, about, outcome }) => ({
    value: id,
    title,
    about: `${about} ${ENDINGS[outcome]}`,
  })),
);
</script>

<template>
  <ChoiceList v-model="chosen" label="Recipe" :choices="choices">{{ problem }}</ChoiceList>
</template>
