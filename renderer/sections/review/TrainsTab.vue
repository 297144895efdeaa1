<script setup lang="ts">
import { TrainFront } from '@lucide/vue';
import { computed } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import TrainCard from './TrainCard.vue';

const { repo } = defineProps<{ repo?: string }>();
const navigation = useNavigation();
const { data, problem } = useLiveView('trains', () => ({}));
const trains = computed(() => data.value?.rows.filter((train) => !repo || train.repo === repo));
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!trains" label="Reading the trains" />
  <div v-else-if="trains.length > 0" class="stack trains">
    <TrainCard v-for="train in trains" :key="train.id" :train="train" />
  </div>
  <UiEmpty
    v-else
    :icon="TrainFront"
    title="Nothing waits to merge"
    text="What you approve, and at level 6 Skep's own reviewed work, is tested here on top of its base and then merged."
  >
    <UiButton :action="() => navigation.refine({ tab: 'queue' })">Go to the queue</UiButton>
  </UiEmpty>
</template>

<style scoped>
.trains {
  padding: 14px 14px 20px var(--gutter);
}
</style>
