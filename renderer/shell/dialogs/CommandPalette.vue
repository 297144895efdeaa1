<script setup lang="ts">
import { BookOpen, FileCog, Pause, Play, Search } from '@lucide/vue';
import {
  DialogContent,
  DialogOverlay,
  DialogPortal,
  DialogRoot,
  DialogTitle,
  ListboxContent,
  ListboxFilter,
  ListboxGroup,
  ListboxGroupLabel,
  ListboxItem,
  ListboxRoot,
} from 'reka-ui';
import { computed, nextTick, ref } from 'vue';
import { desktop } from '../../bridge.ts';
import type { Command } from '../../ui/command.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useNavigation } from '../navigation.ts';
import { useOverview } from '../overview.ts';
import { useSections } from '../section.ts';

const sections = useSections();
const navigation = useNavigation();
const overview = useOverview();
const overlays = useOverlays();
const search = ref('');

// Gathered once, so that the list does not shift while it is being read.
const all: Record<string, Command[]> = {
  'Go to': sections.map(({ id, label, icon }) => ({ label, icon, run: () => navigation.go(id) })),
  Commands: [
    ...sections.flatMap((section) => section.commands?.() ?? []),
    {
      label: overview.paused ? 'Resume' : 'Pause all',
      icon: overview.paused ? Play : Pause,
      run: overview.togglePause,
    },
    { label: 'Show settings file', icon: FileCog, run: () => desktop('showSettingsFile', {}) },
  ],
  Manual: sections.map(({ id, label }) => ({
    label: `About ${label}`,
    icon: BookOpen,
    run: () => (navigation.panel = { kind: 'manual', id }),
  })),
};

const groups = computed(() => {
  const words = search.value.toLowerCase().split(/\s+/);
  return Object.entries(all)
    .map(([name, commands]) => ({
      name,
      commands: commands.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word))),
    }))
    .filter(({ commands }) => commands.length > 0);
});

function close(): void {
  overlays.dialog = null;
}

async function choose(command: Command): Promise<void> {
  if (command.disabled) return;
  close();
  await nextTick();
  await overlays.attempt(null, command.run);
}
</script>

<template>
  <DialogRoot open @update:open="close">
    <DialogPortal>
      <DialogOverlay class="scrim" />
      <DialogContent as-child :aria-describedby="undefined">
        <div class="floating palette">
          <DialogTitle class="unseen">Search or run a command</DialogTitle>
          <ListboxRoot highlight-on-hover>
            <div class="row search">
              <Search class="muted" />
              <ListboxFilter
                v-model="search"
                class="grow"
                role="combobox"
                aria-label="Search"
                aria-expanded="true"
                aria-controls="palette-results"
                placeholder="Go to a section or run a command"
              />
            </div>
            <ListboxContent
              v-show="groups.length > 0"
              id="palette-results"
              class="results"
              aria-label="Results"
            >
              <ListboxGroup v-for="group in groups" :key="group.name">
                <ListboxGroupLabel class="muted heading">{{ group.name }}</ListboxGroupLabel>
                <ListboxItem
                  v-for="command in group.commands"
                  :key="command.label"
                  :value="command.label"
                  as-child
                  @select.prevent="choose(command)"
                >
                  <div
                    class="row option"
                    :class="{ muted: command.disabled }"
                    :aria-disabled="Boolean(command.disabled)"
                  >
                    <component :is="command.icon" class="muted" />
                    <span class="grow truncate">{{ command.label }}</span>
                    <span class="small">{{ command.disabled }}</span>
                  </div>
                </ListboxItem>
              </ListboxGroup>
            </ListboxContent>
            <p v-if="groups.length === 0" class="muted nothing" role="status">
              No section or command matches.
            </p>
          </ListboxRoot>
        </div>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style scoped>
.palette {
  position: fixed;
  top: 12vh;
  left: 50%;
  width: min(580px, 100vw - 32px);
  border-radius: 12px;
  translate: -50%;
}
.search {
  gap: 10px;
  padding: 0 16px;
  border-bottom: 1px solid var(--line-strong);
}
input {
  height: 48px;
  padding: 0;
  border: 0;
  outline: none;
  background: none;
  font-size: 14px;
}
input::placeholder {
  color: var(--muted);
}
.results {
  max-height: min(420px, 60vh);
  padding: 0 6px 6px;
  overflow-y: auto;
}
.heading {
  padding: 10px 10px 4px;
  font-size: 11px;
}
.option {
  gap: 10px;
  height: 34px;
  padding: 0 10px;
  border-radius: var(--radius);
  user-select: none;
}
.option[data-highlighted] {
  background: var(--chosen);
}
.nothing {
  padding: 24px;
  text-align: center;
}
</style>
