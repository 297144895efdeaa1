import type { Virtualizer } from '@tanstack/vue-virtual';
import { nextTick, watch, type Ref } from 'vue';
import type { Keyed } from './rows.ts';

/** When a diff changes under the reader, scrolls so that the lines in view stay where they are. */
export function keepReadingPlace(
  changing: () => unknown,
  lines: Readonly<Ref<Keyed[]>>,
  virtualizer: Ref<Virtualizer<HTMLElement, Element>>,
): void {
  // The virtualizer already knows the new lines by now, so the old places are read from the page.
  watch(changing, async () => {
    const scroller = virtualizer.value.scrollElement;
    if (!scroller?.scrollTop) return;
    const { top } = scroller.getBoundingClientRect();
    const anchors = [...scroller.querySelectorAll<HTMLElement>('[data-key]')]
      .map((row) => ({ key: row.dataset.key!, offset: row.getBoundingClientRect().top - top }))
      .filter(({ offset }) => offset >= 0);
    await nextTick();
    const indexes = new Map(lines.value.map(({ key }, index) => [String(key), index]));
    const kept = anchors.filter(({ key }) => indexes.has(key));
    // A line that repeats, such as a brace, may have been taken for another.
    const anchor = kept.find(({ key }) => !lines.value[indexes.get(key)!]!.isRepeat) ?? kept[0];
    const place = anchor && virtualizer.value.measurementsCache[indexes.get(anchor.key)!];
    if (place) scroller.scrollTo(0, place.start - anchor.offset);
  });
}
