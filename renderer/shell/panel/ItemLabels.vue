<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed, reactive, ref, useId } from 'vue';
import type { ItemDetail } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import { useLiveView } from '../live-view.ts';

const { item } = defineProps<{ item: ItemDetail }>();
const overlays = useOverlays();
const { data: defined } = useLiveView('labels', () => ({ repo: item.repo }));
const suggestions = useId();
const typed = ref('');

/** Painted at once. An entry goes when its call ends; from then the forge's answer, or the waiting write, speaks. */
const changing = reactive(new Map<string, boolean>());
const shown = computed(() =>
  [...new Set([...item.labels, ...changing.keys()])].filter((label) => changing.get(label) !== false),
);
const offered = computed(() => defined.value?.meta.filter((label) => !shown.value.includes(label)) ?? []);

function set(event: Event, label: string, on: boolean): Promise<void> {
  const form = (event.currentTarget as HTMLElement).closest('form')!;
  // The button that was pressed is about to go.
  form.querySelector('input')!.focus();
  changing.set(label, on);
  return overlays.attempt(form, async () => {
    try {
      await call('items.label', { item: item.ref, label, on });
    } catch (error) {
      if (on) typed.value ||= label;
      throw error;
    } finally {
      changing.delete(label);
    }
  });
}

function add(event: Event): void {
  const wanted = typed.value.trim();
  typed.value = '';
  const same = (label: string): boolean => label.toLowerCase() === wanted.toLowerCase();
  if (wanted && !shown.value.some(same)) void set(event, offered.value.find(same) ?? wanted, true);
}
</script>

<template>
  <form class="row labels" @submit.prevent="add">
    <span v-for="label in shown" :key="label" class="row tag">
      <span class="truncate">{{ label }}</span>
      <button
        type="button"
        class="row muted"
        :aria-label="`Remove label ${label}`"
        @click="set($event, label, false)"
      >
        <X />
      </button>
    </span>
    <input
      v-model="typed"
      class="text-box"
      aria-label="Add a label"
      placeholder="Add a label"
      maxlength="50"
      :list="suggestions"
    />
    <UiButton v-if="typed.trim()" submit small>Add</UiButton>
    <datalist :id="suggestions"><option v-for="label in offered" :key="label" :value="label" /></datalist>
  </form>
</template>

<style scoped>
.labels {
  flex-wrap: wrap;
  gap: 5px;
}
.tag {
  gap: 0;
  max-width: 100%;
  padding-right: 0;
  font-size: var(--small);
}
.tag button {
  justify-content: center;
  width: 24px;
  height: 22px;
}
.tag button:hover {
  color: var(--text);
}
.tag svg {
  width: 12px;
}
.text-box {
  width: 130px;
  height: 24px;
  border-style: dashed;
  border-radius: 12px;
}
</style>
