<script setup lang="ts">
import { useId } from 'vue';

defineProps<{ label: string; choices: { value: string; title: string; about: string }[] }>();
const chosen = defineModel<string>({ required: true });
const name = useId();
</script>

<template>
  <div class="list" role="radiogroup" :aria-label="label">
    <label v-for="{ value, title, about } in choices" :key="value" class="row">
      <input v-model="chosen" type="radio" :name="name" :value="value" />
      <span class="grow"
        ><span class="truncate">{{ title }}</span
        ><span class="muted small wrap">{{ about }}</span></span
      >
    </label>
    <p v-if="choices.length === 0" class="muted"><slot /></p>
  </div>
</template>

<style scoped>
.list {
  height: 204px;
  overflow-y: auto;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);
  background: var(--page);
}
label,
p {
  gap: 10px;
  padding: 6px 10px;
}
label + label {
  border-top: 1px solid var(--line);
}
label:hover,
label:has(:checked) {
  background: var(--hover);
}
input {
  margin: 0;
  accent-color: var(--text);
}
.grow > span {
  display: block;
}
</style>
