<script setup lang="ts">
import { computed, defineAsyncComponent, onUnmounted, provide } from 'vue';
import { desktop, isMac } from '../bridge.ts';
import OverlayHost from '../ui/overlays/OverlayHost.vue';
import { useOverlays } from '../ui/overlays/store.ts';
import UiButton from '../ui/UiButton.vue';
import UiNotice from '../ui/UiNotice.vue';
import { useHost } from './host.ts';
import { useAway } from './away.ts';
import { useNavigation } from './navigation.ts';
import { useOverview } from './overview.ts';
import { openPalette, preloadPalette } from './palette.ts';
import { SECTIONS_KEY } from './section.ts';
import { SECTIONS } from './sections.ts';
import SideBar from './SideBar.vue';
import TaskBar from './TaskBar.vue';
import { useGrid } from './terminal/grid.ts';
import TopBar from './TopBar.vue';

const DetailPanel = defineAsyncComponent(() => import('./panel/DetailPanel.vue'));
const RefusedSignIns = defineAsyncComponent(() => import('./backends/RefusedSignIns.vue'));
const TerminalDock = defineAsyncComponent(() => import('./terminal/TerminalDock.vue'));
const TerminalGrid = defineAsyncComponent(() => import('./terminal/TerminalGrid.vue'));

provide(SECTIONS_KEY, SECTIONS);
const navigation = useNavigation();
const overview = useOverview();
const grid = useGrid();
const overlays = useOverlays();
const section = computed(() => SECTIONS.find(({ id }) => id === navigation.section));

/** A `/` that is not being typed into something, a terminal included. Some layouts type it with Shift or AltGr. */
function isBareSlash({ key, metaKey, ctrlKey, altKey, target }: KeyboardEvent): boolean {
  const isTyping = target instanceof Element && target.closest('input, textarea, select');
  return key === '/' && !metaKey && (!ctrlKey || altKey) && !isTyping;
}

function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || overlays.dialog || overlays.menu) return;
  if (isBareSlash(event) || (event.key.toLowerCase() === 'k' && (isMac ? event.metaKey : event.ctrlKey))) {
    event.preventDefault();
    void openPalette();
  } else if (event.key === 'Escape' && !overlays.failure) navigation.panel = null;
}

useAway();
preloadPalette();
document.addEventListener('keydown', onKey);
onUnmounted(() => document.removeEventListener('keydown', onKey));
useHost(SECTIONS);
</script>

<template>
  <div class="frame">
    <SideBar />
    <div class="column">
      <TopBar />
      <RefusedSignIns v-if="overview.summary?.runs.queued" />
      <div class="middle">
        <main>
          <UiNotice v-if="overview.problem" class="banner">{{ overview.problem }}</UiNotice>
          <UiNotice v-if="overview.summary?.settingsProblem" class="banner">
            <strong>Your settings were not applied.</strong> {{ overview.summary.settingsProblem }}
            <template #actions>
              <UiButton small :action="() => desktop('showSettingsFile', {})">Show settings file</UiButton>
            </template>
          </UiNotice>
          <TerminalGrid v-if="grid.isOpen" />
          <component :is="section.page" v-else-if="section && overview.ready" />
        </main>
        <DetailPanel v-if="navigation.panel" class="panel" :target="navigation.panel" />
        <TerminalDock v-if="navigation.dock" class="terminal" :request="navigation.dock" />
      </div>
      <TaskBar />
    </div>
  </div>
  <OverlayHost />
</template>

<style scoped>
.frame {
  display: flex;
  height: 100%;
}
.middle {
  container-type: size;
  display: grid;
  flex: 1;
  grid-template: 'page panel' minmax(0, 1fr) 'dock dock' auto / minmax(0, 1fr) auto;
}
main {
  grid-area: page;
}
.panel {
  grid-area: panel;
  max-width: calc(100cqw - 350px);
}
.terminal {
  grid-area: dock;
  max-height: calc(100cqh - 160px);
}
/* A diff wants the full height, when that leaves the terminal enough columns. */
@media (width >= 1300px) {
  .middle {
    grid-template-areas: 'page panel' 'dock panel';
  }
  .panel {
    max-width: calc(100cqw - 520px);
  }
}
@media (width < 1300px) {
  .panel + .terminal {
    max-height: 30cqh;
  }
}
.column,
main {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
}
.banner {
  margin: 12px 14px 0 var(--gutter);
}
</style>
