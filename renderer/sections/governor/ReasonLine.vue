<script setup lang="ts">
defineProps<{ title: string; detail: string; why?: string }>();
defineEmits<{ open: [] }>();
</script>

<template>
  <li>
    <button type="button" class="inset-focus" @click="$emit('open')">
      <span class="row">
        <span class="grow truncate">{{ title }}</span>
        <span class="muted small numeric detail">{{ detail }}</span>
      </span>
      <span v-if="why" class="muted small wrap">{{ why }}</span>
    </button>
  </li>
</template>

<style scoped>
li {
  margin: 0 -8px;
  border-top: 1px solid var(--line);
}
button {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  width: 100%;
  padding: 6px 8px;
}
button:hover {
  background: var(--hover);
}
.detail {
  white-space: nowrap;
}
</style>
