<script setup lang="ts">
import { computed, nextTick, shallowRef, useTemplateRef, watch } from 'vue';
import type { InboxEntry } from '#contract/inbox.ts';
import { useListKeys } from '../../shell/list-keys.ts';
import { useNavigation } from '../../shell/navigation.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import type { Page } from '../../ui/steady.ts';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTable from '../../ui/UiTable.vue';
import UiTime from '../../ui/UiTime.vue';
import { entryMenu, openEntry } from './entry-commands.ts';
import { entryLine, entryLook, entryRemark, entryTitle } from './entry-words.ts';
import EntryCard from './EntryCard.vue';
import EntryLead from './EntryLead.vue';
import { commandOfKey, KEYS, showKeys, type Key } from './keys.ts';

const { page, choosesFirst } = defineProps<{ page: Page<InboxEntry>; choosesFirst: boolean }>();
defineEmits<{ reach: [index: number] }>();
const navigation = useNavigation();
const table = useTemplateRef<{ step(by: number): void }>('table');

/** Only the owner moves this, so an entry that leaves by itself puts no other under their next key. */
const chosen = shallowRef(choosesFirst ? page.rows[0] : undefined);
/** The commit that the owner knows of. The engine refuses to merge it once there is a newer one. */
const seenPull = shallowRef(chosen.value?.item?.pull);
const current = computed(() => {
  const entry = page.rows.find(({ id }) => id === chosen.value?.id);
  return entry?.item?.pull && seenPull.value
    ? { ...entry, item: { ...entry.item, pull: seenPull.value } }
    : entry;
});
let isDealtWith = false;

watch(
  () => navigation.shownPull,
  (shown) => shown && shown.ref === current.value?.item?.pull?.ref && (seenPull.value = shown),
);
watch(current, async (entry) => {
  if (entry || !isDealtWith) return;
  isDealtWith = false;
  // The next on screen, or after the last one the one before it.
  for (const by of [1, -1]) {
    await nextTick();
    if (!current.value) table.value?.step(by);
    await nextTick();
  }
});

function choose(entry: InboxEntry): void {
  if (entry.id === chosen.value?.id) return;
  navigation.panel = null;
  chosen.value = entry;
  seenPull.value = entry.item?.pull;
  isDealtWith = false;
}

function menuOf(entry: InboxEntry): Menu {
  choose(entry);
  return entryMenu(entry);
}

async function press(key: Key): Promise<unknown> {
  if (navigation.panelFills) return;
  if (key === 'J' || key === 'K') return table.value?.step(key === 'J' ? 1 : -1);
  if (key === '?') return showKeys();
  const entry = current.value;
  if (!entry) throw new Error('Choose an entry first, with J.');
  if (key === 'O') return openEntry(entry);
  const { item, run } = entry;
  if (navigation.panel && ![item?.ref, item?.pull?.ref, item?.run, run?.id].includes(navigation.panel.id))
    throw new Error('The panel shows something else. Close it first, with Escape.');
  const command = commandOfKey(entry, key);
  if (!command || command.disabled)
    throw new Error(command?.disabled ?? `“${KEYS[key]}” does not apply here.`);
  isDealtWith = command.id !== 'diff';
  try {
    return await command.run();
  } catch (error) {
    isDealtWith = false;
    throw error;
  }
}
useListKeys(KEYS, press, ['E', 'G', 'Shift C']);
</script>

<template>
  <div class="desk">
    <UiTable
      ref="table"
      class="entries"
      label="Inbox"
      browses
      :page="page"
      :is-open="({ id }) => id === chosen?.id"
      :menu="menuOf"
      @open="choose"
      @reach="$emit('reach', $event)"
      @dblclick="current && openEntry(current)"
      @keydown.enter="($event.target as Element).matches('[role=row]') && press('O')"
    >
      <template #head>
        <div role="columnheader" class="kind">Kind</div>
        <div role="columnheader">What waits</div>
        <div role="columnheader" class="roomy end">Since</div>
        <div role="columnheader"><span class="unseen">Actions</span></div>
      </template>
      <template #row="{ row, tabindex }">
        <div role="gridcell" class="row kind"><UiPill :look="entryLook(row)" /></div>
        <div role="gridcell" class="grow">
          <div class="truncate title">{{ entryTitle(row) }}</div>
          <div class="truncate muted small">{{ entryLine(row) }}</div>
        </div>
        <div role="gridcell" class="roomy end muted small numeric">
          <UiTime :at="row.since" />
          <div class="truncate">{{ entryRemark(row) }}</div>
        </div>
        <div role="gridcell" class="row actions" @click.capture="choose(row)">
          <EntryLead :entry="row" :tabindex="tabindex" />
          <UiMenuButton :menu="entryMenu(row)" :tabindex="tabindex" />
        </div>
      </template>
    </UiTable>
    <section
      v-if="!navigation.panel"
      class="scroll side inset-focus"
      aria-label="The chosen entry"
      tabindex="0"
    >
      <EntryCard v-if="current" :key="current.id" :entry="current" shows-keys />
      <p v-else class="muted">
        {{ chosen ? 'That no longer waits for you. ' : '' }}Press J for the next entry.
      </p>
    </section>
  </div>
</template>

<style scoped>
.desk {
  display: flex;
  flex: 1;
  min-height: 0;
}
.entries {
  --columns: 92px minmax(0, 1fr) 110px 140px;
  min-width: 0;
}
.side {
  flex: 0 0 360px;
  padding: 12px 14px 16px 16px;
  border-left: 1px solid var(--line);
}
.title {
  font-weight: 480;
}
.end {
  text-align: end;
}
.actions {
  justify-content: end;
  gap: 4px;
}
@container page (width < 1000px) {
  .desk {
    flex-direction: column;
  }
  .side {
    flex-basis: 190px;
    padding-left: var(--gutter);
    border-top: 1px solid var(--line);
    border-left: none;
  }
}
@container page (width < 660px) {
  .entries {
    --columns: 92px minmax(0, 1fr) auto;
  }
  .roomy {
    display: none;
  }
}
@container page (width < 480px) {
  .entries {
    --columns: minmax(0, 1fr) auto;
  }
  .kind {
    display: none;
  }
}
</style>
