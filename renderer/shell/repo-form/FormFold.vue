<script setup lang="ts">
defineProps<{ title: string; gist: string }>();
</script>

<template>
  <details>
    <summary>
      <strong>{{ title }}</strong> <span class="muted small gist">{{ gist }}</span>
    </summary>
    <div class="stack inside"><slot /></div>
  </details>
</template>

<style scoped>
details {
  padding-top: 10px;
  border-top: 1px solid var(--line);
}
.gist {
  margin-left: 8px;
}
.inside {
  padding-top: 12px;
}
</style>
