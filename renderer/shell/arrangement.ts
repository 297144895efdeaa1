import { defineStore } from 'pinia';
import { remembered } from '../ui/remembered.ts';
import type { Section } from './section.ts';

/** How the owner has ordered and hidden the sections. */
export const useArrangement = defineStore('arrangement', () => {
  const order = remembered<string[]>('sections.order', []);
  const hidden = remembered<string[]>('sections.hidden', []);

  function arranged(sections: Section[]): Section[] {
    const rank = ({ id }: Section): number =>
      order.value.includes(id) ? order.value.indexOf(id) : order.value.length;
    return sections.filter(({ id }) => !hidden.value.includes(id)).sort((a, b) => rank(a) - rank(b));
  }

  function move(sections: Section[], id: string, toPlaceOf: string): void {
    const ids = arranged(sections).map((section) => section.id);
    order.value = ids.filter((other) => other !== id).toSpliced(ids.indexOf(toPlaceOf), 0, id);
  }

  function setHidden(id: string, hide: boolean): void {
    hidden.value = hide ? [...hidden.value, id] : hidden.value.filter((other) => other !== id);
  }

  return { hidden, arranged, move, setHidden };
});
