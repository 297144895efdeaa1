<script setup lang="ts">
import { Search } from '@lucide/vue';
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui';
import { nextTick, ref, watch } from 'vue';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiNotice from '../../ui/UiNotice.vue';
import type { Entry } from '../search/entries.ts';
import MarkedText from '../search/MarkedText.vue';
import { useResults } from '../search/results.ts';

const overlays = useOverlays();
const typed = ref('');
const { answer, pending, selected, select, move } = useResults(typed);
/** Enter came before the reply, and is meant for what was typed, not for what is still shown. */
const chooseOnReply = ref(false);

function close(): void {
  overlays.dialog = null;
}

async function choose(entry: Entry | undefined): Promise<void> {
  if (!entry || entry.disabled) return;
  close();
  await nextTick();
  await overlays.attempt(null, entry.run, entry.label);
}

function elementId({ id }: Entry): string {
  return `palette-${id.replaceAll(' ', '-')}`;
}

async function revealSelected(): Promise<void> {
  await nextTick();
  if (selected.value)
    document.getElementById(elementId(selected.value))?.scrollIntoView({ block: 'nearest' });
}

function onKey(event: KeyboardEvent): void {
  // An input method uses these keys to pick its candidate.
  if (event.isComposing || !['ArrowDown', 'ArrowUp', 'Enter'].includes(event.key)) return;
  event.preventDefault();
  if (event.key !== 'Enter') {
    move(event.key === 'ArrowDown' ? 1 : -1);
    void revealSelected();
  } else if (pending.value) chooseOnReply.value = true;
  else void choose(selected.value);
}

watch(answer, () => (chooseOnReply.value ? choose(selected.value) : revealSelected()));
watch(typed, () => (chooseOnReply.value = false));
</script>

<template>
  <DialogRoot open @update:open="close">
    <DialogPortal>
      <DialogOverlay class="scrim" />
      <DialogContent as-child :aria-describedby="undefined">
        <div class="floating palette">
          <DialogTitle class="unseen">Search or run a command</DialogTitle>
          <div class="row search">
            <Search class="muted" />
            <input
              v-model="typed"
              class="grow"
              role="combobox"
              aria-label="Search"
              aria-autocomplete="list"
              aria-controls="palette-results"
              :aria-expanded="Boolean(selected)"
              :aria-activedescendant="selected && elementId(selected)"
              placeholder="Search items, runs, repositories, settings and commands"
              spellcheck="false"
              @keydown="onKey"
            />
          </div>
          <UiNotice v-if="answer.problem" class="problem"
            >Only commands were searched. {{ answer.problem }}</UiNotice
          >
          <div
            v-show="selected"
            id="palette-results"
            class="results"
            role="listbox"
            tabindex="-1"
            aria-label="Results"
            :aria-busy="pending"
            @mousedown.prevent
          >
            <div v-for="{ name, entries } in answer.groups" :key="name" role="group" :aria-label="name">
              <div class="muted heading" aria-hidden="true">{{ name }}</div>
              <div
                v-for="entry in entries"
                :id="elementId(entry)"
                :key="entry.id"
                class="row option"
                :class="{ muted: entry.disabled }"
                role="option"
                :aria-selected="entry === selected"
                :aria-disabled="Boolean(entry.disabled)"
                @pointermove="($event.movementX || $event.movementY) && select(entry)"
                @click="choose(entry)"
              >
                <component :is="entry.icon" class="muted" />
                <MarkedText class="label" :text="entry.label" :query="answer.text" />
                <MarkedText class="muted small detail" :text="entry.detail ?? ''" :query="answer.text" />
                <span class="muted small truncate note">{{ entry.disabled ?? entry.note }}</span>
              </div>
            </div>
          </div>
          <p v-if="!selected && !answer.problem" class="muted nothing" role="status">
            Nothing matches. Try fewer words, or the start of one.
          </p>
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
  width: min(680px, 100vw - 32px);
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
  scroll-margin: 32px 0 6px;
  user-select: none;
}
.option[aria-selected='true'] {
  background: var(--chosen);
}
.label {
  flex: 0 1 auto;
}
.detail {
  flex: 1 0 min(180px, 30%);
}
.note {
  flex: none;
  max-width: 40%;
}
.problem {
  margin: 10px;
}
.nothing {
  padding: 24px;
  text-align: center;
}
</style>
