<script setup lang="ts">
import { ChevronDown } from '@lucide/vue';
import { ref, useId, useTemplateRef } from 'vue';

/** A button with a sheet of controls below it. What is in the sheet exists only while it is open. */
defineProps<{ label: string; count?: number }>();
const id = useId();
const sheet = useTemplateRef<HTMLElement>('sheet');
const open = ref(false);

function closeIfLeft({ relatedTarget: next }: FocusEvent): void {
  if (next && !sheet.value!.parentElement!.contains(next as Node)) sheet.value!.hidePopover();
}

function closeOnEscape(event: KeyboardEvent): void {
  if (!open.value) return;
  event.preventDefault();
  sheet.value!.hidePopover();
}
</script>

<template>
  <div @focusout="closeIfLeft" @keydown.esc="closeOnEscape">
    <button type="button" class="row opener small" :class="{ chosen: count }" :popovertarget="id">
      {{ label }} <span v-if="count" class="numeric muted">{{ count }}</span><ChevronDown class="muted" />
    </button>
    <div
      :id="id"
      ref="sheet"
      popover
      class="floating sheet"
      role="group"
      :aria-label="label"
      @beforetoggle="open = $event.newState === 'open'"
    >
      <slot v-if="open" />
    </div>
  </div>
</template>

<style scoped>
.opener {
  gap: 4px;
  height: 28px;
  padding: 0 5px 0 9px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  color: var(--soft);
  font-weight: 500;
  white-space: nowrap;
}
.opener svg {
  width: 13px;
}
.opener:hover {
  background: var(--hover);
}
.opener.chosen {
  border-color: var(--track);
  background: var(--chosen);
  color: var(--text);
}
.sheet {
  inset: auto;
  width: max-content;
  max-height: 70vh;
  margin: 4px 0;
  padding: 4px;
  color: inherit;
  position-area: bottom span-right;
  position-try-fallbacks: flip-inline, bottom;
}
</style>
