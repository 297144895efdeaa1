<script setup lang="ts">
import { ref } from 'vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import { useSections } from '../section.ts';
import PanelHead from './PanelHead.vue';

const { id } = defineProps<{ id: string }>();
const section = useSections().find((other) => other.id === id)!;
const text = ref('');

// The panel's own heading takes the place of the page's.
void section.manual().then((page) => (text.value = page.default.replace(/^# .*/, '')));
</script>

<template>
  <PanelHead caption="Manual" :title="section.label" />
  <div class="scroll padded inset-focus" role="group" aria-label="Manual" tabindex="0">
    <UiMarkdown :text="text" />
  </div>
</template>
