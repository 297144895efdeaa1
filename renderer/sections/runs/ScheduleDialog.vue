<script setup lang="ts">
import { ref } from 'vue';
import { call } from '../../bridge.ts';
import RecipePicker from '../../shell/dialogs/new-run/RecipePicker.vue';
import { useRepoChoice } from '../../shell/dialogs/repo-choice.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';

const { names, chosen: repo } = useRepoChoice();
const recipe = ref('');
const every = ref('7d');
</script>

<template>
  <UiDialog
    title="Schedule a recipe"
    description="It runs now, and then whenever it is due. With no new commits it is skipped."
    confirm="Add schedule"
    :disabled="recipe ? null : 'Choose a recipe first.'"
    :submit="() => call('recipes.schedule', { repo, recipe, every: every.trim() })"
  >
    <RecipePicker v-model="recipe" class="recipes" />
    <UiField v-model="repo" label="Repository" :options="names" />
    <UiField
      v-model="every"
      label="Every"
      mono
      hint="Such as 6h, 1d or 7d. It runs at any level, and a change becomes a pull request."
    />
  </UiDialog>
</template>

<style scoped>
.recipes {
  flex: none;
}
</style>
