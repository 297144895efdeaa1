import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import type { Destination } from '#contract/bridge.ts';

export type ItemTab = 'text' | 'diff' | 'checks' | 'history';
export type RunTab = 'terminal' | 'diff' | 'verification' | 'history';

export type PanelTarget =
  | { kind: 'item'; id: string; tab: ItemTab }
  | { kind: 'run'; id: string; tab: RunTab }
  | { kind: 'manual'; id: string };

/** Where the owner is: the section, the detail panel and the docked terminal. */
export const useNavigation = defineStore('navigation', () => {
  const section = ref('home');
  /** The section's filters. Each section reads its own. */
  const query = shallowRef<Record<string, string | undefined>>({});
  const panel = ref<PanelTarget | null>(null);
  const dock = shallowRef<{ run: string; focus: boolean } | null>(null);
  /** The pull request whose diff the panel has shown, and at which commit. */
  const shownPull = shallowRef<{ ref: string; headSha: string; baseRef: string } | null>(null);

  function go(id: string, filters: Record<string, string | undefined> = {}): void {
    if (id !== section.value) panel.value = null;
    section.value = id;
    query.value = filters;
  }

  function refine(filters: Record<string, string | undefined>): void {
    query.value = { ...query.value, ...filters };
  }

  function showItem(id: string, tab: ItemTab): void {
    panel.value = { kind: 'item', id, tab };
  }

  function showRun(id: string, tab: RunTab): void {
    panel.value = { kind: 'run', id, tab };
  }

  function isShown(id: string): boolean {
    return panel.value?.id === id;
  }

  /** Without `focus` the keyboard stays where it is, so that the next key does not go to an agent by surprise. */
  function dockRun(run: string, focus: boolean = false): void {
    dock.value = { run, focus };
  }

  function follow(destination: Destination): void {
    if ('item' in destination) showItem(destination.item, destination.show);
    else if (destination.show === 'terminal') dockRun(destination.run, true);
    else showRun(destination.run, 'diff');
  }

  return { section, query, panel, dock, shownPull, go, refine, showItem, showRun, isShown, dockRun, follow };
});
