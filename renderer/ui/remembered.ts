import { ref, watch, type Ref } from 'vue';

function stored(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

/** A choice about the window's layout that outlives a restart. */
export function remembered<Value extends number | boolean | string | string[]>(
  key: string,
  initial: Value,
): Ref<Value> {
  const saved = stored(key);
  const fits = Array.isArray(initial) ? Array.isArray(saved) : typeof saved === typeof initial;
  const value = ref(fits ? saved : initial) as Ref<Value>;
  watch(value, (next) => localStorage.setItem(key, JSON.stringify(next)));
  return value;
}
