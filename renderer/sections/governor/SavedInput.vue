<script setup lang="ts">
import { ref, watch } from 'vue';

/** Saves on Enter or on leaving it. Text that is refused stays, to be mended; Escape takes it back. */
const { value, save } = defineProps<{ value: string; save: (text: string) => Promise<string | null> }>();
const problem = defineModel<string | null>('problem', { required: true });
const draft = ref<string | null>(null);
let isSaved = false;

function type(event: Event): void {
  [draft.value, problem.value, isSaved] = [(event.target as HTMLInputElement).value, null, false];
}

function revert(): void {
  [draft.value, problem.value] = [null, null];
}

async function commit(): Promise<void> {
  const text = draft.value;
  if (text === null || isSaved) return;
  isSaved = true;
  const refusal = await save(text);
  if (draft.value !== text) return;
  if (refusal) [problem.value, isSaved] = [refusal, false];
  else revert();
}

// A refused text is about the value that it was to replace.
watch(
  () => value,
  () => problem.value && revert(),
);
</script>

<template>
  <input
    class="text-box numeric"
    spellcheck="false"
    :value="draft ?? value"
    :aria-invalid="Boolean(problem)"
    @input="type"
    @change="commit"
    @keydown.enter="commit"
    @keydown.esc="revert"
  />
</template>

<style scoped>
[aria-invalid='true'] {
  border-color: var(--red);
}
</style>
