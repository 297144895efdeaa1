<script setup lang="ts">
import { attempt } from 'es-toolkit';
import { computed, ref, shallowRef, watch } from 'vue';
import { itemRef, parseItemRef } from '#contract/references.ts';
import type { ItemHit } from '#contract/search.ts';
import { call } from '../../../bridge.ts';
import { useTask } from '../../../ui/task.ts';
import UiField from '../../../ui/UiField.vue';
import { useLiveView } from '../../live-view.ts';
import ChoiceList from './ChoiceList.vue';

const { repo } = defineProps<{ repo: string }>();
const chosen = defineModel<string>({ required: true });
const typed = ref('');
const hits = shallowRef<ItemHit[]>([]);
const { problem, perform } = useTask();
const { data } = useLiveView('items', () => ({ repo, band: 'actionable', limit: 50 }));

watch(typed, (text) =>
  perform(async () => {
    const { items } = await call('search.query', { text, limit: 50 });
    if (text === typed.value) hits.value = items.filter(({ state }) => state === 'open');
  }),
);

const choices = computed(() => {
  const found = (typed.value.trim() ? hits.value : (data.value?.rows ?? []))
    .filter(({ kind }) => kind === 'issue')
    .map(({ ref, title }) => ({ value: ref, title, about: ref }));
  // An issue that was opened a moment ago is on the forge before it is here.
  const [, named] = attempt(() => parseItemRef(typed.value.trim()));
  if (!named || found.length > 0) return found;
  const value = itemRef(named.repo, named.number);
  return [{ value, title: value, about: 'Skep will look it up.' }];
});

// A run must not start on an issue that is no longer in sight.
watch(choices, (shown) => shown.some(({ value }) => value === chosen.value) || (chosen.value = ''));
</script>

<template>
  <UiField v-model="typed" label="Find an issue" placeholder="Words, #12 or its address, in any repository" />
  <ChoiceList v-model="chosen" class="issues" label="Issue" :choices="choices">{{
    problem ??
    (typed.trim() ? 'No open issue matches.' : `${repo} has no actionable issue. Search for any other.`)
  }}</ChoiceList>
</template>

<style scoped>
.list.issues {
  height: 152px;
  margin-top: -6px;
}
</style>
