import { reactive, shallowRef, type ShallowRef } from 'vue';
import type { OutsiderPart } from '#contract/items.ts';
import { call } from '../../bridge.ts';

export interface Ticks {
  /** Never updated behind the owner's back: each key names the version that they see. */
  parts: ShallowRef<OutsiderPart[]>;
  ticked: Set<string>;
  read(): Promise<void>;
  save(): Promise<void>;
}

export function useTicks(item: string, first: OutsiderPart[] = []): Ticks {
  const parts = shallowRef<OutsiderPart[]>([]);
  const ticked = reactive(new Set<string>());

  /** What the owner has chosen stays chosen for as long as it is unchanged. */
  function show(fresh: OutsiderPart[]): void {
    const known = new Set(parts.value.map(({ key }) => key));
    const chosen = fresh.filter((part) => (known.has(part.key) ? ticked.has(part.key) : part.ticked));
    ticked.clear();
    for (const { key } of chosen) ticked.add(key);
    parts.value = fresh;
  }
  show(first);

  const read = async (): Promise<void> => show(await call('items.outsiders', { item }));

  async function save(): Promise<void> {
    if (parts.value.every((part) => part.ticked === ticked.has(part.key))) return;
    try {
      await call('items.tick', { item, keys: [...ticked] });
      parts.value = parts.value.map((part) => ({ ...part, ticked: ticked.has(part.key) }));
    } catch (error) {
      // If an edit was the cause, the new text is then on screen beside the error, and unticked.
      await read().catch(() => {});
      throw error;
    }
  }

  return { parts, ticked, read, save };
}
