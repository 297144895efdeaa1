<script setup lang="ts">
const { edge, min, max } = defineProps<{
  label: string;
  /** The edge of its parent that it sits on and moves. */
  edge: 'top' | 'left';
  min: number;
  max: number;
}>();
const size = defineModel<number>({ required: true });
const KEY_STEP = 24;

function parentBox(event: Event): DOMRect {
  return (event.currentTarget as HTMLElement).parentElement!.getBoundingClientRect();
}

function resize(pixels: number): void {
  size.value = Math.round(Math.min(max, Math.max(min, pixels)));
}

function grab(event: PointerEvent): void {
  (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
}

function drag(event: PointerEvent): void {
  if (!(event.currentTarget as HTMLElement).hasPointerCapture(event.pointerId)) return;
  const box = parentBox(event);
  resize(edge === 'top' ? box.bottom - event.clientY : box.right - event.clientX);
}

function nudge(event: KeyboardEvent, direction: 1 | -1): void {
  const box = parentBox(event);
  resize((edge === 'top' ? box.height : box.width) + direction * KEY_STEP);
}
</script>

<template>
  <div
    class="resizer"
    :class="edge"
    role="separator"
    tabindex="0"
    :aria-label="label"
    :aria-orientation="edge === 'top' ? 'horizontal' : 'vertical'"
    :aria-valuenow="size"
    :aria-valuemin="min"
    :aria-valuemax="max"
    @pointerdown.prevent="grab"
    @pointermove="drag"
    @keydown.up.left.prevent="nudge($event, 1)"
    @keydown.down.right.prevent="nudge($event, -1)"
  />
</template>

<style scoped>
.resizer {
  position: absolute;
  z-index: 5;
  border: 2px solid transparent;
  outline: none;
}
.resizer:hover,
.resizer:focus-visible {
  background: var(--blue) padding-box;
}
.top {
  inset: -3px 0 auto;
  height: 6px;
  cursor: row-resize;
}
.left {
  inset: 0 auto 0 -3px;
  width: 6px;
  cursor: col-resize;
}
</style>
