<script setup lang="ts">
import { ref } from 'vue';
import type { DeliveryRow } from '#contract/deliveries.ts';
import { call } from '../../bridge.ts';
import { useNavigation } from '../../shell/navigation.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import { shortRef } from '../../ui/words.ts';

const { delivery } = defineProps<{ delivery: DeliveryRow }>();
const navigation = useNavigation();
const note = ref('');

async function send(): Promise<void> {
  const { run } = await call('deliveries.notComplete', { item: delivery.id, note: note.value });
  navigation.showRun(run, 'chat');
}
</script>

<template>
  <UiDialog
    :title="`${shortRef(delivery.id)} is not complete`"
    :description="`${delivery.issue ? `Skep reopens ${shortRef(delivery.issue)}, and a` : 'A'} new run starts from the merged code.`"
    :confirm="delivery.issue ? 'Reopen and retry' : 'Retry'"
    :disabled="note.trim() ? null : 'Say what is missing'"
    :submit="send"
  >
    <UiField
      v-model="note"
      label="What is missing"
      :rows="5"
      hint="It goes to the agent, and is not posted."
    />
  </UiDialog>
</template>
