import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import type { Destination } from '#contract/destination.ts';
import type { Standing } from '#contract/items.ts';
import { remembered } from '../ui/remembered.ts';

export type ItemTab = 'text' | 'diff' | 'review' | 'checks' | 'evidence' | 'history';
export type RunTab = 'chat' | 'terminal' | 'plan' | 'diff' | 'tests' | 'log' | 'history';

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
  /** The pull request whose diff the panel or the review queue has shown, and at which commit. */
  const shownPull = shallowRef<Standing['pull']>(null);

  /** A run fills the page when the owner has asked for that, or when there is no room beside it. */
  const expanded = remembered<boolean>('panel.expanded', false);
  const narrowWindow = matchMedia('(width < 1060px)');
  const narrow = ref(narrowWindow.matches);
  narrowWindow.addEventListener('change', ({ matches }) => (narrow.value = matches));
  const panelFills = computed(() => panel.value?.kind === 'run' && (expanded.value || narrow.value));
  /** Counts the times that the panel was asked to take the keyboard. */
  const panelSummoned = ref(0);

  function go(id: string, filters: Record<string, string | undefined> = {}): void {
    if (id !== section.value || panelFills.value) panel.value = null;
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

  function answerRun(id: string): void {
    showRun(id, 'chat');
    panelSummoned.value++;
  }

  function isShown(id: string): boolean {
    return panel.value?.id === id;
  }

  /** Without `focus` the keyboard stays where it is, so that the next key does not go to an agent by surprise. */
  function dockRun(run: string, focus: boolean = false): void {
    dock.value = { run, focus };
  }

  function follow(destination: Destination): void {
    if ('section' in destination) go(destination.section, { tab: destination.tab });
    else if ('item' in destination) showItem(destination.item, destination.show);
    else if (destination.show === 'terminal') dockRun(destination.run, true);
    else if (destination.show === 'chat') answerRun(destination.run);
    else showRun(destination.run, destination.show);
  }

  return {
    section,
    query,
    panel,
    dock,
    shownPull,
    expanded,
    narrow,
    panelFills,
    panelSummoned,
    answerRun,
    go,
    refine,
    showItem,
    showRun,
    isShown,
    dockRun,
    follow,
  };
});
