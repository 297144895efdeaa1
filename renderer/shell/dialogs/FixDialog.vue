<script setup lang="ts">
import type { OutsiderPart } from '#contract/items.ts';
import UiDialog from '../../ui/UiDialog.vue';
import OutsiderTicks from './OutsiderTicks.vue';
import { useTicks } from './ticks.ts';

const { item, parts, start } = defineProps<{
  item: string;
  parts: OutsiderPart[];
  start: () => Promise<void>;
}>();
const ticks = useTicks(item, parts);

async function fix(): Promise<void> {
  await ticks.save();
  await start();
}
</script>

<template>
  <UiDialog
    :title="`Fix ${item}`"
    description="Outsiders have added these. The agent sees only what you tick, exactly as it is now."
    confirm="Fix"
    wide
    :submit="fix"
  >
    <OutsiderTicks :item="item" :ticks="ticks" />
  </UiDialog>
</template>
