<script setup lang="ts">
import { CircleCheck } from '@lucide/vue';
import { call } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiTime from '../../ui/UiTime.vue';
import { useForges } from './forges.ts';

const forges = useForges();
</script>

<template>
  <UiDialog
    title="Waiting actions"
    description="These have not reached their forge yet. Skep sends them as soon as it can, also after a restart."
  >
    <ul v-if="forges.unsent.length > 0" class="stack">
      <li
        v-for="{ id, item, text, reason, createdAt, canCancel } in forges.unsent"
        :key="id"
        class="row card action"
      >
        <div class="grow wrap">
          <strong>{{ text }}</strong>
          <p class="muted small">
            <template v-if="item">{{ item }} · </template><UiTime :at="createdAt" ago />
          </p>
          <p>{{ reason ?? 'On its way.' }}</p>
        </div>
        <UiButton
          small
          :disabled="canCancel ? null : 'It is being sent now.'"
          :action="() => call('outbox.cancel', { id })"
          >Cancel</UiButton
        >
      </li>
    </ul>
    <UiEmpty
      v-else
      :icon="CircleCheck"
      title="Nothing is waiting"
      text="What you do while a forge is out of reach is listed here."
    />
  </UiDialog>
</template>

<style scoped>
.action {
  align-items: start;
  padding: 10px 12px;
}
</style>
