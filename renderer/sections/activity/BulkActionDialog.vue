<script setup lang="ts">
import { messageOf } from '#contract/errors.ts';
import type { ItemRow } from '#contract/items.ts';
import type { BulkResult } from '#contract/review.ts';
import { itemCommands } from '../../shell/actions.ts';
import { stageLook } from '../../shell/looks.ts';
import UiBulkDialog from '../../ui/UiBulkDialog.vue';
import { counted, shortRef } from '../../ui/words.ts';
import { obstacleTo, type BulkAction } from './bulk-actions.ts';

const { action, rows, done } = defineProps<{
  action: BulkAction;
  rows: ItemRow[];
  about: string;
  danger?: boolean;
  /** Hears of each row on which it has worked. */
  done: (id: number) => void;
}>();
const entries = rows.map((row) => ({ ...row, item: row.ref }));

async function attempt(row: ItemRow): Promise<BulkResult> {
  try {
    await (action.act
      ? action.act(row)
      : itemCommands(row)
          .find(({ id }) => id === action.id)!
          .run());
    done(row.id);
    return { item: row.ref, refusal: null };
  } catch (error) {
    return { item: row.ref, refusal: messageOf(error) };
  }
}

function perform(part: ItemRow[]): Promise<BulkResult[]> {
  return Promise.all(part.map(attempt));
}
</script>

<template>
  <UiBulkDialog
    :title="`${action.verb}: ${counted(rows.length, 'item')}`"
    :description="`For each: ${about}`"
    label="Items"
    :verb="action.verb"
    :did="action.did"
    :kind="danger ? 'danger' : 'primary'"
    :entries="entries"
    :obstacle="(row) => obstacleTo(action.id, row)"
    :perform="perform"
    :at-once="1"
  >
    <template #detail="{ entry }">
      {{ shortRef(entry.ref) }} ·
      <template v-if="entry.pull && entry.pull.ref !== entry.ref"
        >pull request #{{ entry.pull.number }} ·
      </template>
      {{ stageLook(entry).label }}
    </template>
  </UiBulkDialog>
</template>
