import type { Directive } from 'vue';
import { useOverlays } from './store.ts';

type TipText = string | null | undefined | (() => string | null);

const DELAY_MS = 450;
const texts = new WeakMap<HTMLElement, TipText>();
let timer: ReturnType<typeof setTimeout> | undefined;

export function showTip(anchor: HTMLElement): void {
  const source = texts.get(anchor);
  const text = typeof source === 'function' ? source() : source;
  if (text && anchor.isConnected) useOverlays().tip = { anchor, text };
}

function hideTip(anchor: HTMLElement): void {
  const overlays = useOverlays();
  if (overlays.tip?.anchor === anchor) overlays.tip = null;
}

/** `v-tip="text"`: a tooltip on hover and on keyboard focus. */
export const vTip: Directive<HTMLElement, TipText> = {
  mounted(element, { value }) {
    texts.set(element, value);
    const showSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => showTip(element), DELAY_MS);
    };
    element.addEventListener('pointerenter', showSoon);
    element.addEventListener('focus', () => element.matches(':focus-visible') && showSoon());
    for (const type of ['pointerleave', 'pointerdown', 'blur']) {
      element.addEventListener(type, () => {
        clearTimeout(timer);
        hideTip(element);
      });
    }
  },
  updated(element, { value, oldValue }) {
    texts.set(element, value);
    if (typeof value !== 'function' && value !== oldValue) hideTip(element);
  },
  unmounted: hideTip,
};
