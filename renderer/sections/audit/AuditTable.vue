<script setup lang="ts">
import { ShieldAlert } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { patternSourceOf } from '#contract/audit-words.ts';
import type { AuditEntry } from '#contract/audit.ts';
import { ACTORS } from '../../shell/actors.ts';
import { useNavigation } from '../../shell/navigation.ts';
import MarkedText from '../../shell/search/MarkedText.vue';
import { usePresence } from '../../ui/presence.ts';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTable from '../../ui/UiTable.vue';
import { entryMenu, openEntry } from './entry-commands.ts';
import type { Answer } from './use-entries.ts';

const SENSITIVE = { label: 'Sensitive', icon: ShieldAlert, tone: 'active' } as const;
const time = new Intl.DateTimeFormat([], { timeStyle: 'medium' });
const date = new Intl.DateTimeFormat([], { dateStyle: 'medium' });

const { answer } = defineProps<{ answer: Answer }>();
defineEmits<{ reach: [index: number] }>();
const navigation = useNavigation();
const presence = usePresence();
const table = useTemplateRef<{ rewind(): void }>('table');
const opened = ref<number | null>(null);

// A pattern never runs in the window, where nothing could stop it.
const marked = computed(() => (patternSourceOf(answer.query) ? '' : answer.query));
const today = computed(() => date.format(presence.now));

watch(
  () => answer.filterKey,
  () => table.value?.rewind(),
);

function dayOf(at: number): string {
  const day = date.format(at);
  return day === today.value ? 'Today' : day;
}

function open(entry: AuditEntry): void {
  opened.value = entry.id;
  openEntry(entry);
}

function isOpen({ id, item, run }: AuditEntry): boolean {
  return id === opened.value && [item, run].some((shown) => shown && navigation.isShown(shown));
}
</script>

<template>
  <UiTable
    ref="table"
    class="entries"
    label="Audit log"
    :page="answer.page"
    :arrangement="`${answer.filterKey} ${answer.matches.searched}`"
    :is-open="isOpen"
    :menu="entryMenu"
    @open="open"
    @reach="$emit('reach', $event)"
  >
    <template #head>
      <div role="columnheader">When</div>
      <div role="columnheader" class="who">Who</div>
      <div role="columnheader">What and why</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <div role="gridcell" class="numeric small">
        <time :datetime="new Date(row.at).toISOString()">
          <span class="truncate part">{{ time.format(row.at) }}</span>
          <span class="truncate part muted">{{ dayOf(row.at) }}</span>
        </time>
      </div>
      <div role="gridcell" class="row muted who">
        <component :is="ACTORS[row.actor].icon" />{{ ACTORS[row.actor].name }}
      </div>
      <div role="gridcell" class="row">
        <div class="grow">
          <MarkedText class="part" :text="row.text" :query="marked" />
          <MarkedText
            class="part muted small"
            :text="
              [row.item ?? row.repo, row.action, row.run && `run ${row.run}`].filter(Boolean).join(' · ')
            "
            :query="marked"
          />
        </div>
        <UiPill v-if="row.sensitive" :look="SENSITIVE" />
      </div>
      <div role="gridcell" class="row"><UiMenuButton :menu="entryMenu(row)" :tabindex="tabindex" /></div>
    </template>
  </UiTable>
</template>

<style scoped>
.entries {
  --columns: 88px 64px minmax(0, 1fr) 28px;
}
.part {
  display: block;
}
.who {
  gap: 6px;
}
.who svg {
  width: 13px;
  height: 13px;
}
@container page (width < 480px) {
  .entries {
    --columns: 88px minmax(0, 1fr) 28px;
  }
  .who {
    display: none;
  }
}
</style>
