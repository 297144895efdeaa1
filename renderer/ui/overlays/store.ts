import { defineStore } from 'pinia';
import { markRaw, ref, shallowRef, type Component, type VNode, h } from 'vue';
import { messageOf, SkepError } from '#contract/errors.ts';
import type { Command } from '../command.ts';

export interface Anchored {
  anchor: HTMLElement;
  text: string;
}

export interface MenuRequest {
  label: string;
  commands: Command[];
  /** What the menu belongs to: failures show there. */
  anchor: HTMLElement;
  /** Where it was right-clicked; otherwise it hangs from the anchor. */
  point?: { x: number; y: number };
}

export interface Toast {
  id: number;
  text: string;
  failed: boolean;
}

/**
 * A window has one of each overlay, loaded at first use. Rows then carry no menu or tooltip of their own,
 * which keeps long lists quick and launch small.
 */
export const useOverlays = defineStore('overlays', () => {
  const menu = shallowRef<MenuRequest | null>(null);
  const tip = shallowRef<Anchored | null>(null);
  const failure = shallowRef<Anchored | null>(null);
  const dialog = shallowRef<(() => VNode) | null>(null);
  const toasts = ref<Toast[]>([]);
  let lastToast = 0;

  function toast(text: string, failed: boolean = false): void {
    toasts.value.push({ id: ++lastToast, text, failed });
  }

  /**
   * Shows a failure at the control that caused it, or where that control was, or else as a toast.
   * One that the engine gave for a named action also stays in the Inbox, unless it is only about what was typed.
   */
  async function attempt(control: HTMLElement | null, work: () => unknown, action?: string): Promise<void> {
    const places = [control, control?.parentElement];
    failure.value = null;
    try {
      await work();
    } catch (error) {
      const anchor = places.find((place) => place?.isConnected);
      if (anchor) failure.value = { anchor, text: messageOf(error) };
      else toast(messageOf(error), true);
      if (action && error instanceof SkepError && error.code !== 'invalid')
        void window.skep.call('incidents.report', { action, reason: error.message });
    }
  }

  async function showDialog<Props extends object>(
    loading: Promise<{ default: new () => { $props: Props } }>,
    props: NoInfer<Props>,
  ): Promise<void> {
    const component: Component = markRaw((await loading).default);
    tip.value = null;
    dialog.value = (): VNode => h(component, props);
  }

  return { menu, tip, failure, dialog, toasts, toast, attempt, showDialog };
});
