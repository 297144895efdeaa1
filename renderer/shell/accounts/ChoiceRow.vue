<script setup lang="ts" generic="Value extends string">
import { useId } from 'vue';

defineProps<{ label: string; choices: { value: Value; label: string }[] }>();
const chosen = defineModel<Value>({ required: true });
const name = useId();
</script>

<template>
  <div class="choices" role="radiogroup" :aria-label="label">
    <label v-for="choice in choices" :key="choice.value">
      <input v-model="chosen" type="radio" :name="name" :value="choice.value" />{{ choice.label }}
    </label>
  </div>
</template>

<style scoped>
.choices {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 16px;
}
label {
  display: flex;
  align-items: center;
  gap: 6px;
  min-height: 24px;
}
input {
  margin: 0;
  accent-color: var(--blue);
}
</style>
