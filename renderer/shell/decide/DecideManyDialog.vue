<script setup lang="ts">
import { limitAsync } from 'es-toolkit/promise';
import { computed, onUnmounted, reactive } from 'vue';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import { counted } from '../../ui/words.ts';
import DecideRow from './DecideRow.vue';
import { carryOut, deciding, look, type Deciding } from './deciding.ts';

/** Each look is a read from the forge. */
const LOOKS_AT_ONCE = 4;

const { picks } = defineProps<{ picks: { item: string; title: string }[] }>();
const rows = picks.map(({ item, title }) => deciding(item, title));
/** A decision that arrives later, from a model or after a refusal, has not been read, so it comes unticked. */
const ticked = reactive(new Set<string>());
let isOpen = true;
onUnmounted(() => (isOpen = false));

const chosen = computed(() => rows.filter(({ item }) => ticked.has(item)));
const unread = computed(() => rows.filter(({ preview, problem }) => !preview && !problem));
const unasked = computed(() => rows.filter(({ preview }) => preview?.state === 'unasked'));
const hasMore = computed(
  () =>
    unread.value.length > 0 ||
    rows.some(({ preview, result }) => !result && (preview?.token || preview?.state === 'thinking')),
);
const obstacle = computed(() => {
  if (unread.value.length > 0) return 'Skep is still reading them.';
  return chosen.value.length === 0 ? 'Tick a decision.' : null;
});
const status = computed(() => {
  if (unread.value.length > 0) return `Read ${rows.length - unread.value.length} of ${rows.length}.`;
  const decided = rows.filter(({ result }) => result).length;
  const refused = rows.filter(({ problem }) => problem).length;
  return decided + refused > 0 ? `${decided} decided, ${refused} refused.` : '';
});

const lookInTurn = limitAsync(async (one: Deciding, ask: boolean): Promise<void> => {
  if (isOpen) await look(one, ask);
}, LOOKS_AT_ONCE);
for (const one of rows) void lookInTurn(one, false).then(() => one.preview?.token && ticked.add(one.item));

async function askModel(): Promise<void> {
  await Promise.all(unasked.value.map((one) => lookInTurn(one, true)));
}

async function send(): Promise<'stay'> {
  for (const one of chosen.value) {
    // Cancel, or an untick, stops what has not been begun.
    if (isOpen && ticked.has(one.item)) await carryOut(one);
    ticked.delete(one.item);
  }
  return 'stay';
}
</script>

<template>
  <UiDialog
    :title="`Let Skep decide ${counted(rows.length, 'item')}`"
    description="Only what is ticked is done. An item that has changed since is refused."
    :confirm="hasMore ? `Carry out ${counted(chosen.length, 'decision')}` : undefined"
    :disabled="obstacle"
    :submit="send"
    wide
  >
    <ul class="rows" aria-label="Decisions" tabindex="0">
      <DecideRow
        v-for="one in rows"
        :key="one.item"
        :one="one"
        :ticked="ticked.has(one.item)"
        @tick="(on) => (on ? ticked.add(one.item) : ticked.delete(one.item))"
      />
    </ul>
    <template #aside>
      <span class="row">
        <UiButton v-if="unasked.length > 0" :action="askModel"
          >Ask a model about {{ unasked.length }}</UiButton
        >
        <span role="status">{{ status }}</span>
      </span>
    </template>
  </UiDialog>
</template>

<style scoped>
.rows {
  outline-offset: 3px;
  margin-block: 2px;
}
</style>
