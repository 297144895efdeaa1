<script setup lang="ts">
import { computed } from 'vue';
import UiField from '../../ui/UiField.vue';

const { options } = defineProps<{ options: { value: string; label: string }[] }>();
const chosen = defineModel<string[]>({ required: true });

/** One select for each that is chosen, and an empty one while there is another to choose. */
const places = computed(() =>
  [...chosen.value, '']
    .map((value) => ({
      value,
      others: options.filter((option) => option.value === value || !chosen.value.includes(option.value)),
    }))
    .filter(({ value, others }) => value || others.length > 0),
);

function choose(place: number, value: string): void {
  chosen.value = chosen.value.toSpliced(place, 1, value).filter(Boolean);
}
</script>

<template>
  <div class="places">
    <UiField
      v-for="({ value, others }, place) in places"
      :key="place"
      :label="place === 0 ? 'At a usage limit, turn to' : `Choice ${place + 1}`"
      :model-value="value"
      :options="[{ value: '', label: place === 0 ? 'Default' : 'No other' }, ...others]"
      @update:model-value="choose(place, $event)"
    />
  </div>
</template>

<style scoped>
.places {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 1fr));
  gap: 12px;
}
</style>
