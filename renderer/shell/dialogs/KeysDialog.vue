<script setup lang="ts">
import UiDialog from '../../ui/UiDialog.vue';

defineProps<{ title: string; rule: string; keys: Record<string, string> }>();
</script>

<template>
  <UiDialog :title="title" :description="`${rule} In a dialog, Ctrl Enter confirms.`">
    <dl class="facts" tabindex="0">
      <template v-for="(does, key) in keys" :key="key">
        <dt>
          <kbd>{{ key }}</kbd>
        </dt>
        <dd>{{ does }}</dd>
      </template>
    </dl>
  </UiDialog>
</template>
