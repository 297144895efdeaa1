import { computed, ref, shallowRef, watch, type ComputedRef, type Ref, type ShallowRef } from 'vue';
import type { ViewMeta, ViewName, ViewParams, ViewRow } from '#contract/index.ts';
import { applyViewMessage, type ViewData } from '#contract/live.ts';
import { usePresence } from '../ui/presence.ts';
import type { Page } from '../ui/steady.ts';

type Shown<Name extends ViewName> = ViewData<ViewRow<Name>, ViewMeta<Name>> & { params: ViewParams<Name> };

export interface LiveView<Name extends ViewName> {
  /** Null until the first snapshot. When the parameters change, the old rows stay until the new ones arrive. */
  data: ShallowRef<Shown<Name> | null>;
  problem: Ref<string | null>;
}

/** Follows a view for as long as its component is mounted and the window can be seen. */
export function useLiveView<Name extends ViewName>(
  name: Name,
  params: () => ViewParams<Name>,
): LiveView<Name> {
  const presence = usePresence();
  const data: ShallowRef<Shown<Name> | null> = shallowRef(null);
  const problem = ref<string | null>(null);
  const gaps = ref(0);

  watch(
    [() => JSON.stringify(params()), () => presence.visible, gaps],
    ([, visible], _, onCleanup) => {
      if (!visible) return;
      const asked = params();
      let expected = 0;
      const unsubscribe = window.skep.subscribe(name, asked, (reply) => {
        problem.value = reply.ok ? null : reply.message;
        if (!reply.ok) return;
        if (reply.value.seq !== expected) return void gaps.value++;
        data.value = { ...applyViewMessage(expected === 0 ? null : data.value, reply.value), params: asked };
        expected++;
      });
      onCleanup(unsubscribe);
    },
    { immediate: true },
  );

  return { data, problem };
}

/** A view's rows as they are now. */
export function readView<Name extends ViewName>(
  name: Name,
  params: ViewParams<Name>,
): Promise<ViewRow<Name>[]> {
  return new Promise((resolve, reject) => {
    const unsubscribe = window.skep.subscribe(name, params, (reply) => {
      unsubscribe();
      if (reply.ok) resolve(reply.value.changed);
      else reject(new Error(reply.message));
    });
  });
}

type PagedName =
  'activity' | 'inbox' | 'items' | 'runs' | 'audit' | 'reviewQueue' | 'deliveries' | 'unshipped';

export interface PagedView<Name extends PagedName> {
  page: ComputedRef<Page<ViewRow<Name>> | null>;
  meta: ComputedRef<ViewMeta<Name> | null>;
  /** Names the filter that `page` answers, to key a table by. */
  filterKey: ComputedRef<string>;
  problem: Ref<string | null>;
  /** Moves the window of rows to surround this one. */
  reach: (index: number) => void;
}

/** Three strides of rows are loaded at a time. */
export function usePagedView<Name extends PagedName>(
  name: Name,
  filter: () => ViewParams<Name>,
  stride: number = 60,
): PagedView<Name> {
  const offset = ref(0);
  let wanted = 0;
  watch(
    () => JSON.stringify(filter()),
    () => (offset.value = wanted = 0),
    { flush: 'sync' },
  );
  const { data, problem } = useLiveView(name, () => ({
    ...filter(),
    offset: offset.value,
    limit: 3 * stride,
  }));

  /** One request at a time. In a fast scroll, each would otherwise cancel the one before it, and none be shown. */
  function follow(): void {
    if (problem.value || data.value?.params.offset === offset.value) offset.value = wanted;
  }
  watch(data, follow, { flush: 'post' });

  return {
    page: computed(
      () =>
        data.value && {
          rows: data.value.rows,
          offset: data.value.params.offset ?? 0,
          total: data.value.meta.total,
        },
    ),
    meta: computed(() => data.value?.meta ?? null),
    filterKey: computed(() => JSON.stringify({ ...data.value?.params, offset: 0 })),
    problem,
    reach(index) {
      wanted = Math.max(0, Math.floor(index / stride) - 1) * stride;
      follow();
    },
  };
}
