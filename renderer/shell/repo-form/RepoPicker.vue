<script setup lang="ts">
import { ListboxContent, ListboxItem, ListboxRoot, ListboxVirtualizer } from 'reka-ui';
import { computed, shallowRef, watch } from 'vue';
import { call } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { useLiveView } from '../live-view.ts';
import { useOverview } from '../overview.ts';

interface Choice {
  name: string;
  description: string;
  address: string;
}

const { search } = defineProps<{ search: string }>();
const emit = defineEmits<{ pick: [address: string] }>();
const overview = useOverview();
const { data } = useLiveView('forges', () => ({}));
const { pending, problem, perform } = useTask();
const lists = shallowRef<Record<string, Choice[]>>({});
const forges = computed(() => data.value?.rows.filter(({ signedIn }) => signedIn) ?? []);

async function load({ id, url }: { id: string; url: string }): Promise<void> {
  const listed = await call('forges.repositories', { forge: id });
  lists.value = { ...lists.value, [id]: listed.map((repo) => ({ ...repo, address: `${url}/${repo.name}` })) };
}
watch(
  () => forges.value.map(({ id }) => id).join(),
  () => perform(() => Promise.all(forges.value.map(load))),
);

const shown = computed(() => {
  const words = search.toLowerCase().split(/\s+/);
  const added = new Set(overview.repos.map(({ location }) => location.toLowerCase()));
  return Object.values(lists.value)
    .flat()
    .filter(({ address, description }) => {
      const text = `${address} ${description}`.toLowerCase();
      return !added.has(address.toLowerCase()) && words.every((word) => text.includes(word));
    });
});

/** What Enter means when the text is words to search for, not a path or an address. */
const bestMatch = computed(() => (/[/\\:~]/.test(search) ? undefined : shown.value[0]?.address));
defineExpose({ bestMatch });
</script>

<template>
  <ListboxRoot v-if="shown.length > 0" highlight-on-hover>
    <ListboxContent class="card list" aria-label="Your repositories">
      <ListboxVirtualizer
        v-slot="{ option }"
        :options="shown"
        :estimate-size="32"
        :text-content="(one: Choice) => one.name"
      >
        <ListboxItem :value="option" class="row choice inset-focus" @select="emit('pick', option.address)">
          <strong class="truncate">{{ option.name }}</strong>
          <span class="grow muted small truncate">{{ option.description }}</span>
        </ListboxItem>
      </ListboxVirtualizer>
    </ListboxContent>
  </ListboxRoot>
  <UiProgress v-else-if="pending" label="Listing your repositories" />
  <UiNotice v-if="problem" tone="neutral"
    >Some of your repositories could not be listed. {{ problem }}</UiNotice
  >
</template>

<style scoped>
:deep(.list) {
  max-height: 226px;
  overflow-y: auto;
}
:deep(.choice) {
  width: 100%;
  height: 32px;
  padding: 0 12px;
}
:deep(.choice[data-highlighted]) {
  background: var(--hover);
}
</style>
