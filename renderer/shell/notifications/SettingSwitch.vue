<script setup lang="ts">
import { useOverlays } from '../../ui/overlays/store.ts';

/** Shows the change at once, and takes it back if `save` fails. */
const { isOn, save } = defineProps<{ isOn: boolean; save: (isOn: boolean) => Promise<unknown> }>();
const overlays = useOverlays();

function flip({ target }: Event): Promise<void> {
  const box = target as HTMLInputElement;
  return overlays.attempt(box, () =>
    save(box.checked).catch((error: unknown) => {
      box.checked = isOn;
      throw error;
    }),
  );
}
</script>

<template>
  <label class="row"><input type="checkbox" :checked="isOn" @change="flip" /><slot /></label>
</template>

<style scoped>
input {
  margin: 0;
}
</style>
