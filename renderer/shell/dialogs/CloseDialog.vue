<script setup lang="ts">
import { computed, ref } from 'vue';
import { CONSEQUENCES } from '#contract/consequences.ts';
import type { ItemRow } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';

const WAYS = {
  declined: { action: 'decline', other: null },
  duplicate: { action: 'duplicate', other: 'Duplicate of' },
  superseded: { action: 'supersede', other: 'Superseded by' },
} as const;

const { item, as } = defineProps<{ item: ItemRow; as: keyof typeof WAYS; label: string }>();
const { action, other } = WAYS[as];
const of = ref('');
const note = ref('');

const title = as === 'declined' ? `Decline ${item.ref}?` : `Close ${item.ref} as ${as}?`;
const alongside = [
  item.pull &&
    item.pull.ref !== item.ref &&
    `Skep's pull request #${item.pull.number} is closed too, unmerged.`,
  item.actions.some(({ id }) => id === 'stop') && 'Its run is stopped, and its work is kept.',
].filter(Boolean);
const missing = computed(() => (other && !of.value.trim() ? 'Name the other item first.' : null));

function close(): Promise<void> {
  return call('items.close', {
    item: item.ref,
    as,
    of: of.value || undefined,
    note: note.value,
    pull: item.pull?.ref ?? null,
  });
}
</script>

<template>
  <UiDialog
    :title="title"
    :description="CONSEQUENCES[action]"
    :confirm="label"
    kind="danger"
    :disabled="missing"
    :submit="close"
  >
    <p class="wrap">
      <strong>{{ item.title }}</strong>
    </p>
    <UiField v-if="other" v-model="of" :label="other" placeholder="#12, owner/name#12 or its address" mono />
    <UiField
      v-model="note"
      :label="other ? 'Comment (optional)' : 'Reason (optional)'"
      :rows="3"
      hint="Posted under your name, for everyone who can see the item."
    />
    <UiNotice v-if="alongside.length > 0" tone="attention">{{ alongside.join(' ') }}</UiNotice>
  </UiDialog>
</template>
