<script setup lang="ts">
import { computed, ref, type Component } from 'vue';
import { useOverlays } from './overlays/store.ts';
import { showTip, vTip } from './overlays/tip.ts';

const {
  kind = 'plain',
  action,
  disabled,
  pending,
  label,
  tip,
  icon,
  submit,
} = defineProps<{
  kind?: 'plain' | 'primary' | 'attention' | 'quiet' | 'danger';
  icon?: Component;
  /** The name of a button that shows only its icon. */
  label?: string;
  tip?: string;
  small?: boolean;
  submit?: boolean;
  /** Why it cannot be used now. The button stays focusable so that the reason can be found. */
  disabled?: string | null;
  pending?: boolean;
  /** The button is pending until this settles, and shows its failure. */
  action?: (event: MouseEvent) => unknown;
}>();

const overlays = useOverlays();
const working = ref(false);
const busy = computed(() => working.value || pending);

async function press(event: MouseEvent): Promise<void> {
  const button = event.currentTarget as HTMLElement;
  if (disabled || busy.value) {
    event.preventDefault();
    return showTip(button);
  }
  if (!action) return;
  working.value = true;
  await overlays.attempt(button, () => action(event), label ?? button.innerText.split('\n')[0]);
  working.value = false;
}
</script>

<template>
  <button
    v-tip="disabled ?? tip ?? label"
    :type="submit ? 'submit' : 'button'"
    class="button"
    :class="[kind, { compact: small, square: !$slots.default }]"
    :aria-label="label"
    :aria-description="disabled ?? tip"
    :aria-disabled="disabled ? true : undefined"
    :aria-busy="busy || undefined"
    @click.stop="press"
  >
    <component :is="icon" v-if="icon" />
    <slot />
  </button>
</template>

<style scoped>
/* The one action on a row. */
.button.lead {
  --height: 26px;
  min-width: 72px;
}
.button {
  --height: 28px;
  position: relative;
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 6px;
  height: var(--height);
  padding: 0 11px;
  overflow: hidden;
  border: 1px solid transparent;
  border-radius: var(--radius);
  font-size: var(--small);
  font-weight: 500;
  white-space: nowrap;
}
.button svg {
  width: 14px;
  height: 14px;
}
.compact {
  --height: 24px;
  padding: 0 8px;
}
.square {
  width: var(--height);
  padding: 0;
}
.plain {
  border-color: var(--line-strong);
  background: var(--raised);
}
.quiet {
  color: var(--muted);
}
.plain:hover,
.quiet:hover {
  background: var(--chosen);
  color: var(--text);
}
.primary {
  background: var(--text);
  color: var(--page);
}
.attention {
  background: var(--amber-fill);
  color: var(--on-amber);
  font-weight: 580;
}
.danger {
  background: #c22f33;
  color: #fff;
}
.primary:hover,
.attention:hover,
.danger:hover {
  filter: brightness(1.1);
}
.button[aria-disabled] {
  border-color: var(--line);
  background: none;
  color: var(--muted);
  cursor: not-allowed;
  opacity: 0.8;
  filter: none;
}
.button[aria-busy] {
  cursor: progress;
}
.button[aria-busy]::after {
  content: '';
  position: absolute;
  inset: auto auto 0 0;
  width: 40%;
  height: 2px;
  background: currentColor;
  animation: sweep 0.9s linear infinite;
}
</style>
