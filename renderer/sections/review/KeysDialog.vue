<script setup lang="ts">
import UiDialog from '../../ui/UiDialog.vue';
import { KEYS } from './keys.ts';
</script>

<template>
  <UiDialog
    title="Keys of the review queue"
    description="A key acts on the commit whose diff is on screen. In a dialog, Ctrl Enter confirms."
  >
    <dl class="facts" tabindex="0">
      <template v-for="(does, key) in KEYS" :key="key">
        <dt>
          <kbd>{{ key }}</kbd>
        </dt>
        <dd>{{ does }}</dd>
      </template>
    </dl>
  </UiDialog>
</template>
