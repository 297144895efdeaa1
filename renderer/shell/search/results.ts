import { computed, ref, shallowRef, watch, type ComputedRef, type Ref } from 'vue';
import { messageOf } from '#contract/errors.ts';
import { matcherOf } from '#contract/search-words.ts';
import { MAX_QUERY_LENGTH, type SearchResults } from '#contract/search.ts';
import { call } from '../../bridge.ts';
import { commandGroups } from './commands.ts';
import { foundGroups, type Entry, type Group } from './entries.ts';

interface Answer {
  /** The text that it answers, which lags the field by one reply. */
  text: string;
  groups: Group[];
  problem: string | null;
}

export interface Results {
  answer: Ref<Answer>;
  pending: ComputedRef<boolean>;
  selected: ComputedRef<Entry | undefined>;
  select: (entry: Entry) => void;
  move: (step: 1 | -1) => void;
}

/** Commands and the engine's reply are shown together, so nothing is ever put above the selection later. */
export function useResults(typed: Ref<string>): Results {
  const own = commandGroups();
  const answer = shallowRef(answerTo('', null));
  /** The entry that the owner has moved to since the last key; otherwise the first is selected. */
  const picked = ref<string | null>(null);
  const entries = computed(() => answer.value.groups.flatMap((group) => group.entries));
  const selected = computed(() => entries.value.find(({ id }) => id === picked.value) ?? entries.value[0]);
  let asking = false;

  function answerTo(text: string, found: SearchResults | null, problem: string | null = null): Answer {
    const matches = matcherOf(text);
    const narrow = ({ name, entries }: Group): Group => ({
      name,
      entries: entries.filter(({ label }) => matches(label)),
    });
    const groups = [
      narrow(own.places),
      narrow(own.commands),
      ...(found ? foundGroups(found) : []),
      narrow(own.manual),
    ];
    if (found?.items[0]?.matched === 'reference')
      groups.sort((a, b) => Number(b.name === 'Items') - Number(a.name === 'Items'));
    return { text, groups: groups.filter((group) => group.entries.length > 0), problem };
  }

  const query = computed(() => typed.value.trim().slice(0, MAX_QUERY_LENGTH));
  const pending = computed(() => answer.value.text !== query.value);

  /** One question at a time, so that quick typing builds no queue. A reply to older text is dropped. */
  async function catchUp(): Promise<void> {
    asking = true;
    while (pending.value) {
      const text = query.value;
      const reply = await call('search.query', { text }).then(
        (found) => answerTo(text, found),
        (error) => answerTo(text, null, messageOf(error)),
      );
      if (text === query.value) answer.value = reply;
    }
    asking = false;
  }

  watch(query, () => {
    picked.value = null;
    if (!asking) void catchUp();
  });

  function select({ id }: Entry): void {
    picked.value = id;
  }

  function move(step: 1 | -1): void {
    if (!selected.value) return;
    select(entries.value.at((entries.value.indexOf(selected.value) + step) % entries.value.length)!);
  }

  return { answer, pending, selected, select, move };
}
