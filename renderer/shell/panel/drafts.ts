import { computed, ref, type Ref } from 'vue';

const drafts = new Map<string, Ref<string>>();

/** Text that is being written, under a name such as its item's. It outlives the panel and a restart, until it is sent or emptied. */
export function draftOf(name: string): Ref<string> {
  const key = `draft.${name}`;
  const draft = drafts.get(key) ?? ref(localStorage.getItem(key) ?? '');
  drafts.set(key, draft);
  return computed({
    get: () => draft.value,
    set(text) {
      draft.value = text;
      if (text) localStorage.setItem(key, text);
      else localStorage.removeItem(key);
    },
  });
}
