import { computed, ref, watch, type ComputedRef, type Ref } from 'vue';
import { logPattern } from '#contract/logs.ts';
import { call } from '../../bridge.ts';
import { formatCount } from '../../ui/words.ts';
import type { RunLogState } from './run-log.ts';

export interface LogSearch {
  query: Ref<string>;
  /** The line of the match that was stepped to. */
  current: Ref<number | null>;
  result: ComputedRef<string>;
  step: (backwards: boolean) => Promise<void>;
}

/** Steps through the matching lines of the page, and then asks the engine for the next page that has one. */
export function useLogSearch(run: () => string, { log, lines, show }: RunLogState): LogSearch {
  const query = ref('');
  const current = ref<number | null>(null);
  const isNowhere = ref(false);
  const matches = computed(() => {
    const pattern = logPattern(query.value);
    return query.value ? lines.value.flatMap((line, index) => (line.search(pattern) >= 0 ? index : [])) : [];
  });
  const result = computed(() => {
    if (!query.value) return '';
    const [count, place] = [matches.value.length, matches.value.indexOf(current.value ?? -1) + 1];
    if (place > 0) return `${formatCount(place)} of ${formatCount(count)} here`;
    return isNowhere.value && count === 0 ? 'No matches' : `${formatCount(count)} here`;
  });

  watch([query, () => log.value?.page], () => ([current.value, isNowhere.value] = [null, false]), {
    flush: 'sync',
  });

  async function step(backwards: boolean): Promise<void> {
    const nearest = (): number | undefined =>
      backwards
        ? matches.value.findLast((line) => line < (current.value ?? Infinity))
        : matches.value.find((line) => line > (current.value ?? -1));
    if (nearest() === undefined && log.value?.rounds.length) {
      const [asked, { firstPage, pages }] = [query.value, log.value.rounds.at(-1)!];
      const total = firstPage + pages;
      const from = (log.value.page + (backwards ? total - 1 : 1)) % total;
      const { page } = await call('logs.find', { run: run(), query: asked, from, backwards });
      if (asked !== query.value) return;
      isNowhere.value = page === null;
      if (page !== null) await show(page);
      current.value = null;
    }
    current.value = nearest() ?? null;
  }

  return { query, current, result, step };
}
