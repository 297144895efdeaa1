<script setup lang="ts">
import { computed, ref } from 'vue';
import type { OutsiderPart } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import { hiddenIn, revealCharacters, revealMarkdown } from '../../ui/reveal.ts';
import UiButton from '../../ui/UiButton.vue';
import UiRevealed from '../../ui/UiRevealed.vue';
import UiTime from '../../ui/UiTime.vue';

const { item, part } = defineProps<{ item: string; part: OutsiderPart }>();
const ticked = defineModel<boolean>({ required: true });
const preview = ref<string | null>(null);

const isImage = computed(() => part.kind === 'image');
const name = computed(() => `${isImage.value ? 'Image' : 'Comment'} by ${part.author}`);
const pieces = computed(() =>
  isImage.value ? revealCharacters(part.text.slice(0, 300)) : revealMarkdown(part.text),
);
const hidden = computed(() => hiddenIn(pieces.value));

async function show(): Promise<void> {
  preview.value = (await call('items.image', { item, key: part.key })).dataUrl;
}
</script>

<template>
  <li class="card part">
    <div class="row">
      <label class="row">
        <input v-model="ticked" type="checkbox" :disabled="part.disabled !== null" />
        <strong>{{ name }}</strong>
      </label>
      <span class="grow muted small"><UiTime :at="part.createdAt" ago /></span>
      <UiButton v-if="isImage && !part.disabled && !preview" small :action="show">Preview</UiButton>
    </div>
    <p v-if="hidden" class="small">{{ hidden }}</p>
    <p v-if="isImage" class="mono muted small wrap"><UiRevealed :pieces="pieces" /></p>
    <!-- Whole, so that nothing can be ticked that lies out of sight in a box of its own. -->
    <pre v-else class="verbatim"><UiRevealed :pieces="pieces" /></pre>
    <p v-if="part.disabled" class="muted small">{{ part.disabled }}</p>
    <img v-if="preview" :src="preview" :alt="name" />
  </li>
</template>

<style scoped>
.part {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  padding: 10px 12px;
}
img {
  max-width: 100%;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
</style>
