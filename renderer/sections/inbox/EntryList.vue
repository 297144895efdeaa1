<script setup lang="ts">
import { computed, shallowRef, useTemplateRef, watch } from 'vue';
import type { InboxEntry } from '#contract/inbox.ts';
import { useListKeys } from '../../shell/list-keys.ts';
import { useNavigation } from '../../shell/navigation.ts';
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

const { page } = defineProps<{ page: Page<InboxEntry> }>();
defineEmits<{ reach: [index: number] }>();
const navigation = useNavigation();
const table = useTemplateRef<{ step(by: number): void }>('table');

/** Only the owner moves this, so an entry that leaves by itself puts no other under their next key. */
const chosen = shallowRef(page.rows[0]);
const current = computed(() => page.rows.find(({ id }) => id === chosen.value?.id));
let actedOn: string | undefined;

watch(
  () => page,
  (after, before) => {
    if (current.value || actedOn === undefined || actedOn !== chosen.value?.id) return;
    const place = before.rows.findIndex(({ id }) => id === actedOn);
    const neighbours = [...before.rows.slice(place + 1), ...before.rows.slice(0, place).reverse()];
    choose(neighbours.find(({ id }) => after.rows.some((row) => row.id === id)));
  },
);

function choose(entry: InboxEntry | undefined): void {
  if (entry?.id !== chosen.value?.id) navigation.panel = null;
  chosen.value = entry;
  actedOn = undefined;
}

function press(key: Key): unknown {
  if (navigation.panelFills) return;
  if (key === 'J' || key === 'K') return table.value?.step(key === 'J' ? 1 : -1);
  if (key === '?') return showKeys();
  const entry = current.value;
  if (!entry) throw new Error('Choose an entry first, with J.');
  actedOn = entry.id;
  if (key === 'O') return openEntry(entry);
  const command = commandOfKey(entry, key);
  if (!command || command.disabled)
    throw new Error(command?.disabled ?? `“${KEYS[key]}” does not apply here.`);
  return command.run();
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
      :menu="entryMenu"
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
        <div role="gridcell" class="row actions" @click.capture="actedOn = row.id">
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
      @click.capture="actedOn = current?.id"
    >
      <EntryCard v-if="current" :key="current.id" :entry="current" shows-keys />
      <p v-else class="muted">That no longer waits for you. Press J for the next entry.</p>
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
