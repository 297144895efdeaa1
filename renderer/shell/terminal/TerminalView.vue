<script setup lang="ts">
import { Accessibility, ClipboardPaste, Copy, Search, TextSelect } from '@lucide/vue';
import {
  defineAsyncComponent,
  onMounted,
  onUnmounted,
  shallowRef,
  useTemplateRef,
  watch,
  watchEffect,
} from 'vue';
import { desktop, isMac } from '../../bridge.ts';
import { openMenu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { usePresence } from '../../ui/presence.ts';
import { remembered } from '../../ui/remembered.ts';
import { connect, type Connection } from './connect.ts';
import { loadFont, openScreen, type Screen } from './screen.ts';

const TerminalSearch = defineAsyncComponent(() => import('./TerminalSearch.vue'));

const { id, focusOn } = defineProps<{
  id: string;
  /** Takes the keyboard at first, and whenever this changes to something truthy. */
  focusOn?: unknown;
}>();
const emit = defineEmits<{ live: [live: boolean] }>();

const overlays = useOverlays();
const presence = usePresence();
const root = useTemplateRef<HTMLElement>('root');
const box = useTemplateRef<HTMLElement>('box');
const screen = shallowRef<Screen | null>(null);
const screenReader = remembered<boolean>('terminal.screenReader', false);
const searchRequest = shallowRef<object | null>(null);
let connection: Connection | null = null;
const resizes = new ResizeObserver(() => connection?.offerSize(false));

function copySelection(): Promise<void> {
  return overlays.attempt(null, () => desktop('copy', { text: screen.value?.terminal.getSelection() ?? '' }));
}

function paste(): Promise<void> {
  screen.value?.terminal.focus();
  return desktop('paste', {});
}

function find(): void {
  searchRequest.value = {};
}

function closeSearch(): void {
  searchRequest.value = null;
  screen.value?.terminal.focus();
}

/** Ctrl-F alone belongs to the process. */
function isFindKey({ key, metaKey, ctrlKey, shiftKey }: KeyboardEvent): boolean {
  return key.toLowerCase() === 'f' && (isMac ? metaKey : ctrlKey && shiftKey);
}

function showMenu(event: Event): void {
  const { terminal } = screen.value!;
  openMenu(event, {
    label: 'Terminal',
    commands: [
      {
        label: 'Copy',
        icon: Copy,
        disabled: terminal.hasSelection() ? null : 'Select some text first.',
        run: copySelection,
      },
      { label: 'Paste', icon: ClipboardPaste, run: paste },
      { label: 'Find', icon: Search, shortcut: isMac ? '⌘F' : 'Ctrl Shift F', run: find },
      { label: 'Select all', icon: TextSelect, run: () => terminal.selectAll() },
      {
        label: `Turn screen reader mode ${screenReader.value ? 'off' : 'on'}`,
        icon: Accessibility,
        run: () => (screenReader.value = !screenReader.value),
      },
    ],
  });
}

/** False keeps a key from the process. */
function passKey(event: KeyboardEvent): boolean {
  if (event.type !== 'keydown') return true;
  const { terminal } = screen.value!;
  const letter = (isMac ? event.metaKey : event.ctrlKey) && !event.altKey ? event.key.toLowerCase() : null;
  if (event.key === 'F6') root.value?.focus();
  else if (isFindKey(event)) find();
  else if (letter === 'c' && terminal.hasSelection())
    void copySelection().then(() => terminal.clearSelection());
  // The browser then pastes, and xterm takes the text from its paste event.
  else return letter !== 'v' && !(event.key === 'F10' && event.shiftKey);
  event.preventDefault();
  return false;
}

onMounted(async () => {
  await loadFont();
  if (!box.value) return;
  screen.value = openScreen(
    box.value,
    (url) => void overlays.attempt(null, () => desktop('openLink', { url })),
  );
  screen.value.terminal.attachCustomKeyEventHandler(passKey);
  // Tab passes over the terminal instead of falling into it; Enter goes in.
  screen.value.terminal.textarea!.tabIndex = -1;
  resizes.observe(box.value);
});

// A hidden window parses slowly, and would hold the process back.
watch([screen, () => presence.visible], ([opened, visible], _, onCleanup) => {
  if (!opened || !visible) return;
  connection = connect(id, opened, (live) => emit('live', live));
  onCleanup(connection.close);
});
watch([screen, () => focusOn], () => focusOn && screen.value?.terminal.focus());
watchEffect(() => screen.value && (screen.value.terminal.options.screenReaderMode = screenReader.value));

defineExpose({ find });

onUnmounted(() => {
  resizes.disconnect();
  screen.value?.terminal.dispose();
});
</script>

<template>
  <div
    ref="root"
    class="view inset-focus"
    role="group"
    aria-label="Terminal"
    aria-description="Enter types in the terminal. F6 leaves it."
    tabindex="0"
    @keydown.enter.self.prevent="screen?.terminal.focus()"
    @keydown.shift.f10="showMenu"
    @contextmenu="showMenu"
  >
    <div ref="box" class="box" @focusin="connection?.offerSize(true)" />
    <TerminalSearch
      v-if="screen && searchRequest"
      :terminal="screen.terminal"
      :request="searchRequest"
      @close="closeSearch"
    />
    <kbd class="hint inside" aria-hidden="true">F6 to leave</kbd>
    <kbd class="hint outside" aria-hidden="true">Enter to type</kbd>
  </div>
</template>

<style scoped>
.view {
  position: relative;
  flex: 1;
  min-height: 0;
  background: var(--frame);
  color-scheme: dark;
}
.box {
  position: absolute;
  inset: 6px 2px 6px var(--gutter);
  overflow: clip;
}
.box :deep(.xterm-viewport) {
  overflow: hidden;
  background: none;
}
.box :deep(.xterm .xterm-scrollable-element > .scrollbar > .slider) {
  border: 4px solid transparent;
  border-radius: 8px;
  background-clip: padding-box;
}
.hint {
  position: absolute;
  right: 18px;
  bottom: 6px;
  display: none;
  padding: 1px 6px;
  border-radius: 4px;
  background: var(--raised);
  pointer-events: none;
}
.box:focus-within ~ .inside,
.view:focus-visible .outside {
  display: block;
}
</style>
