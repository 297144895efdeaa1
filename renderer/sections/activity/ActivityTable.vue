<script setup lang="ts">
import { difference, xor } from 'es-toolkit';
import { computed, defineAsyncComponent, shallowRef, useTemplateRef, watch } from 'vue';
import type { ActivityLine, ActivityRow } from '#contract/activity.ts';
import { PHASES } from '#contract/stages.ts';
import { itemMenu, openItem } from '../../shell/actions.ts';
import { useNavigation } from '../../shell/navigation.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import type { Page } from '../../ui/steady.ts';
import UiTable from '../../ui/UiTable.vue';
import { bulkCommands } from './bulk.ts';
import { noteLeaving } from './celebration.ts';
import { useActivityChoices } from './choices.ts';
import GroupCells from './GroupCells.vue';
import ItemCells from './ItemCells.vue';
import { playArrival } from './motion.ts';
import type { RowSelection } from './selection.ts';

const DecisionPopover = defineAsyncComponent(() => import('./DecisionPopover.vue'));

const { page, arrangement, selection } = defineProps<{
  page: Page<ActivityLine>;
  /** Names the choices that `page` answers. */
  arrangement: string;
  selection: RowSelection;
}>();
const emit = defineEmits<{ reach: [index: number] }>();
const navigation = useNavigation();
const choices = useActivityChoices();
const table = useTemplateRef<{ rewind: () => void }>('table');

const asked = shallowRef<{ id: number; anchor: HTMLElement } | null>(null);
const deciding = computed(() =>
  page.rows.find(
    (line): line is ActivityRow => line.id === asked.value?.id && 'ref' in line && line.band === 'needs-you',
  ),
);
watch(deciding, (row) => row ?? (asked.value = null));

function ask(id: number, anchor: HTMLElement): void {
  asked.value = { id, anchor };
}

function isOpen(line: ActivityLine): boolean {
  if (!('ref' in line)) return false;
  const ids = [line.ref, line.pull?.ref, line.run, ...line.closes.map(({ ref }) => ref)];
  return ids.some((id) => id && navigation.isShown(id));
}

let topIndex = 0;

function reach(index: number): void {
  topIndex = index;
  emit('reach', index);
}

function open(line: ActivityLine): void {
  if ('ref' in line) return openItem(line);
  choices.folded = xor(choices.folded, [line.repo]);
  // A new choice is read from the top of the list, unless it is told where the owner is.
  reach(topIndex);
}

function menuOf(line: ActivityLine): Menu {
  if (!('ref' in line)) return { label: line.repo, commands: [] };
  if (selection.has(line) && selection.count() > 1)
    return { label: 'Actions for the selection', commands: bulkCommands(selection) };
  return itemMenu(line);
}

// Folding a group keeps the place. Any other choice starts from the top.
watch(
  () => JSON.stringify({ ...JSON.parse(arrangement), folded: null }),
  () => table.value?.rewind(),
);

watch(
  () => page.rows.flatMap((line) => ('ref' in line && line.pull?.ref) || []),
  (pulls, before) => difference(before, pulls).forEach(noteLeaving),
);

watch(
  () => ({ page, arrangement }),
  (now, before) => {
    if (now.arrangement !== before.arrangement || now.page.offset !== before.page.offset) return;
    const known = new Set(before.page.rows.map(({ id }) => id));
    for (const line of now.page.rows) {
      const cell = 'ref' in line && !known.has(line.id) && document.querySelector(`[data-row="${line.id}"]`);
      if (cell) playArrival(cell.parentElement!, choices.movement);
    }
  },
  { flush: 'post' },
);
</script>

<template>
  <UiTable
    ref="table"
    class="activity-table"
    label="Activity"
    :page="page"
    :arrangement="arrangement"
    :selection="selection"
    :in-use="selection.count() > 0 || deciding !== undefined"
    :is-open="isOpen"
    :menu="menuOf"
    @open="open"
    @reach="reach"
  >
    <template #head>
      <div role="columnheader"><span class="unseen">Selected</span></div>
      <div role="columnheader" class="roomy">Item</div>
      <div role="columnheader">Title</div>
      <div role="columnheader" class="stage">
        <div class="phases">
          <span v-for="phase in PHASES" :key="phase">{{ phase }}</span>
        </div>
        <span class="short">Stage</span>
      </div>
      <div role="columnheader" class="roomy">Since</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <ItemCells
        v-if="'ref' in row"
        :row="row"
        :tabindex="tabindex"
        :chosen="selection.has(row)"
        @decide="ask"
      />
      <GroupCells v-else :group="row" :tabindex="tabindex" />
    </template>
  </UiTable>
  <DecisionPopover
    v-if="deciding && asked"
    :key="deciding.id"
    :row="deciding"
    :anchor="asked.anchor"
    @close="asked = null"
  />
</template>

<style>
/* Not scoped, since the head and both kinds of row share these columns. */
.activity-table {
  --columns: 14px 100px minmax(0, 1fr) [stage] 490px 56px 126px;

  .stage {
    padding: 0 10px;
    text-align: center;
  }
  .phases {
    display: grid;
    grid-auto-columns: 1fr;
    grid-auto-flow: column;
  }
  .short,
  .cramped {
    display: none;
  }
  .line.line:has(> [role='rowheader']) {
    --row: var(--frame);
  }
  @container page (width < 1060px) {
    --columns: 14px 100px minmax(0, 1fr) [stage] 120px 56px 126px;

    .stage {
      padding: 0;
    }
    .phases {
      display: none;
    }
    .short {
      display: inline;
    }
  }
  @container page (width < 760px) {
    --columns: 14px minmax(0, 1fr) [stage] 120px 126px;

    .cells .roomy {
      display: none;
    }
    .cramped {
      display: inline;
    }
  }
  @container page (width < 480px) {
    --columns: 14px minmax(0, 1fr) auto [stage];

    .stage {
      display: none;
    }
  }
}
</style>
