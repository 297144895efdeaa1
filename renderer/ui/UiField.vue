<script setup lang="ts">
import { useId } from 'vue';

defineOptions({ inheritAttrs: false });
defineProps<{
  label: string;
  hint?: string;
  mono?: boolean;
  rows?: number;
  options?: (string | { value: string; label: string })[];
}>();
const value = defineModel<string>({ required: true });
const id = useId();
</script>

<template>
  <div class="field">
    <label :for="id">{{ label }}</label>
    <div class="row">
      <select v-if="options" :id="id" v-model="value" v-bind="$attrs" class="control">
        <template v-for="(option, index) in options" :key="index"
          ><option v-if="typeof option === 'string'">{{ option }}</option>
          <option v-else :value="option.value">{{ option.label }}</option></template
        >
      </select>
      <textarea
        v-else-if="rows"
        :id="id"
        v-model="value"
        v-bind="$attrs"
        class="control"
        :rows="rows"
        :aria-describedby="hint && `${id}-hint`"
      />
      <input
        v-else
        :id="id"
        v-model="value"
        v-bind="$attrs"
        class="control"
        :class="{ mono }"
        :spellcheck="!mono"
        :aria-describedby="hint && `${id}-hint`"
      />
      <slot />
    </div>
    <p v-if="hint" :id="`${id}-hint`" class="muted small">{{ hint }}</p>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  gap: 5px;
}
label {
  font-size: var(--small);
  font-weight: 540;
}
.control {
  flex: 1;
  width: 0;
  min-height: 32px;
  padding: 5px 10px;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);
  background: var(--page);
  resize: none;
}
.control::placeholder {
  color: var(--muted);
  opacity: 0.85;
}
.control:focus-visible {
  outline-offset: -1px;
}
</style>
