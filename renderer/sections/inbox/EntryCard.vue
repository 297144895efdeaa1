<script setup lang="ts">
import { computed } from 'vue';
import type { InboxEntry } from '#contract/inbox.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTime from '../../ui/UiTime.vue';
import { entryCommands, entryLead, entryMenu, snoozeCommands } from './entry-commands.ts';
import { entryLook, entryRemark, entryTitle, isWaiting } from './entry-words.ts';
import { keysByAction } from './keys.ts';

const { entry, showsKeys } = defineProps<{ entry: InboxEntry; showsKeys?: boolean }>();
const keys = computed(() => keysByAction(entry));
const context = computed(() =>
  [entry.item?.ref, entryRemark(entry)].map((part) => (part ? `${part} · ` : '')).join(''),
);
const leadId = computed(() => entryLead(entry)?.id);
/** An item has many actions, so those with no key stay in the menu. */
const buttons = computed(() =>
  [...entryCommands(entry), ...snoozeCommands(entry).slice(0, 1)].filter(
    ({ id, disabled }) => !entry.item || (keys.value.has(id) && !disabled),
  ),
);
</script>

<template>
  <article class="stack entry" :aria-label="entryTitle(entry)">
    <div class="row">
      <UiPill :look="entryLook(entry)" />
      <span class="grow truncate muted small"> {{ context }}<UiTime :at="entry.since" ago /> </span>
      <UiMenuButton :menu="entryMenu(entry)" />
    </div>
    <h2 class="wrap">{{ entryTitle(entry) }}</h2>
    <p class="wrap why">{{ entry.why }}</p>
    <p v-if="entry.run && entry.source !== 'task'" class="wrap muted">
      {{ entry.run.title }}<template v-if="entry.run.why !== entry.why">: {{ entry.run.why }}</template>
    </p>
    <div class="row buttons">
      <UiButton
        v-for="{ id, label, disabled, tip, run } in buttons"
        :key="id"
        :kind="id === leadId && isWaiting(entry) ? 'attention' : 'plain'"
        :disabled="disabled"
        :tip="tip"
        :action="run"
        >{{ label
        }}<kbd v-if="showsKeys && keys.has(id)" aria-hidden="true">{{ keys.get(id) }}</kbd></UiButton
      >
    </div>
  </article>
</template>

<style scoped>
.entry {
  align-content: start;
  gap: 8px;
}
.why {
  white-space: pre-line;
}
.buttons {
  flex-wrap: wrap;
  gap: 6px;
  padding-top: 4px;
}
kbd {
  border: none;
  background: none;
  color: inherit;
}
</style>
