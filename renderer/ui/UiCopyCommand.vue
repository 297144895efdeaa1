<script setup lang="ts">
import { Check, Copy } from '@lucide/vue';
import { ref } from 'vue';
import { desktop } from '../bridge.ts';
import UiButton from './UiButton.vue';

const { command } = defineProps<{ command: string }>();
const copied = ref(false);

async function copy(): Promise<void> {
  await desktop('copy', { text: command });
  copied.value = true;
}
</script>

<template>
  <div class="row command">
    <code class="grow wrap">{{ command }}</code>
    <UiButton kind="quiet" small :icon="copied ? Check : Copy" :action="copy" @blur="copied = false">
      {{ copied ? 'Copied' : 'Copy' }}
    </UiButton>
  </div>
</template>

<style scoped>
.command {
  padding: 4px 4px 4px 10px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--frame);
}
code {
  user-select: all;
}
</style>
