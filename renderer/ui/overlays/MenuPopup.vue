<script setup lang="ts">
import { DropdownMenuContent, DropdownMenuItem, DropdownMenuPortal, DropdownMenuRoot } from 'reka-ui';
import { computed } from 'vue';
import type { Command } from '../command.ts';
import { landmarkOf, placeOf, type Place } from './place.ts';
import { useOverlays, type MenuRequest } from './store.ts';

const { request } = defineProps<{ request: MenuRequest }>();
const overlays = useOverlays();
const opener = document.activeElement as HTMLElement | null;
const byKeyboard = opener?.matches(':focus-visible');

const place = computed((): Place => {
  const { point, anchor } = request;
  return point ? { getBoundingClientRect: () => new DOMRect(point.x, point.y) } : placeOf(anchor);
});

/** reka-ui does this only if it saw the key, which came before this menu existed. */
function startOnFirstEntry(event: FocusEvent): void {
  if (byKeyboard) (event.target as HTMLElement).querySelector<HTMLElement>('[role=menuitem]')?.focus();
}

function close(): void {
  overlays.menu = null;
  opener?.focus({ preventScroll: true });
}

function choose(event: Event, command: Command): void {
  event.preventDefault();
  if (command.disabled) return;
  const { anchor } = request;
  close();
  void overlays.attempt(anchor, command.run, command.label);
}
</script>

<template>
  <DropdownMenuRoot open :modal="false" @update:open="close">
    <DropdownMenuPortal :to="landmarkOf(request.anchor)">
      <DropdownMenuContent
        class="floating menu-popup"
        :reference="place"
        :align="request.point ? 'start' : 'end'"
        :side-offset="4"
        :collision-padding="8"
        :aria-label="request.label"
        :aria-labelledby="undefined"
        loop
        @focus.once="startOnFirstEntry"
        @close-auto-focus.prevent
      >
        <!-- An entry that cannot be used stays reachable, so that its reason can be read out. -->
        <DropdownMenuItem
          v-for="(command, index) in request.commands"
          :key="index"
          as-child
          @select="choose($event, command)"
        >
          <div
            class="entry"
            :class="{ danger: command.danger }"
            :aria-disabled="Boolean(command.disabled)"
            :aria-description="command.disabled ?? undefined"
          >
            <component :is="command.icon" v-if="command.icon" />
            <span class="grow wrap">
              {{ command.label }}
              <span v-if="command.disabled" class="why small" aria-hidden="true">{{ command.disabled }}</span>
            </span>
            <kbd v-if="command.shortcut">{{ command.shortcut }}</kbd>
          </div>
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style>
.menu-popup {
  min-width: 190px;
  max-width: 340px;
  max-height: min(480px, var(--reka-popper-available-height));
  padding: 4px;
  overflow-y: auto;
  outline: none;
}
</style>

<style scoped>
.entry {
  display: flex;
  align-items: baseline;
  gap: 9px;
  padding: 5px 8px;
  border-radius: 5px;
  outline: none;
  user-select: none;
}
.entry svg {
  align-self: start;
  margin-top: 2px;
  color: var(--muted);
}
.entry[data-highlighted] {
  background: var(--chosen);
}
.danger,
.danger svg {
  color: var(--red);
}
.entry[aria-disabled='true'],
.entry[aria-disabled='true'] svg {
  color: var(--muted);
}
.why {
  display: block;
}
</style>
