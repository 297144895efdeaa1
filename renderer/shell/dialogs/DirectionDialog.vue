<script setup lang="ts">
import { computed, ref } from 'vue';
import type { ItemRow } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import { useNavigation } from '../navigation.ts';

const { item } = defineProps<{ item: ItemRow }>();
const text = ref('');
const empty = computed(() => (text.value.trim() ? null : 'Write the direction first.'));

async function send(): Promise<void> {
  const { run } = await call('items.direct', { item: item.ref, text: text.value });
  if (run) useNavigation().dockRun(run);
  else useOverlays().toast(`${item.ref}: The next agent to take it gets your direction.`);
}
</script>

<template>
  <UiDialog
    :title="`Give direction on ${item.ref}`"
    :description="item.why"
    confirm="Give direction"
    :disabled="empty"
    :submit="send"
  >
    <UiField
      v-model="text"
      label="What the agent should do"
      :rows="5"
      hint="It goes to the agent, not to the forge. A needs-human mark and earlier failures are cleared."
    />
  </UiDialog>
</template>
