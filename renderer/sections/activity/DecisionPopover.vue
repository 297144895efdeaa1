<script setup lang="ts">
import { partition } from 'es-toolkit';
import { PopoverAnchor, PopoverContent, PopoverPortal, PopoverRoot } from 'reka-ui';
import { computed, nextTick, ref, useTemplateRef } from 'vue';
import type { ActivityRow } from '#contract/activity.ts';
import { itemCommands, type ActionCommand } from '../../shell/actions.ts';
import { IN_MENU } from '../../shell/actions/looks.ts';
import { landmarkOf, placeOf } from '../../ui/overlays/place.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiTime from '../../ui/UiTime.vue';
import { counted } from '../../ui/words.ts';
import { askerOf, eventWords, holdWords, questionOf } from './words.ts';

const { row, anchor } = defineProps<{ row: ActivityRow; anchor: HTMLElement }>();
const emit = defineEmits<{ close: [] }>();
const overlays = useOverlays();
const place = placeOf(anchor);
/** The options are for the commit that the question was about when it was opened. */
const { pull } = row;

const list = useTemplateRef<HTMLElement>('list');
const showsAll = ref(false);

/** The best first, and apart from them those that nearly every item has. */
const options = computed(() => {
  const rank = ({ id, disabled }: ActionCommand): number => (id === row.lead ? 0 : disabled ? 2 : 1);
  const all = itemCommands({ ...row, pull }).sort((a, b) => rank(a) - rank(b));
  const [usual, fitting] = partition(
    all,
    ({ id }) => id !== row.lead && id !== 'decide' && IN_MENU.includes(id),
  );
  return {
    shown: showsAll.value ? [...fitting, ...usual] : fitting,
    more: showsAll.value ? 0 : usual.length,
  };
});

async function showAll(): Promise<void> {
  const next = options.value.shown.length;
  showsAll.value = true;
  await nextTick();
  list.value?.querySelectorAll('button')[next]?.focus();
}

function close(): void {
  emit('close');
  anchor.focus({ preventScroll: true });
}

function choose({ disabled, run, label }: ActionCommand): void {
  if (disabled) return;
  close();
  void overlays.attempt(anchor, run, label);
}

/** On the sheet and not on an option, so that a second Enter decides nothing. */
function focusSheet(event: Event): void {
  event.preventDefault();
  (event.target as HTMLElement).querySelector<HTMLElement>('.question')?.focus();
}
</script>

<template>
  <PopoverRoot open @update:open="emit('close')">
    <PopoverAnchor as="span" hidden :reference="place" />
    <PopoverPortal :to="landmarkOf(anchor)">
      <PopoverContent
        class="floating decision-popover"
        :aria-label="`Decision on ${row.ref}`"
        :aria-labelledby="undefined"
        :side-offset="6"
        :collision-padding="8"
        @open-auto-focus="focusSheet"
        @close-auto-focus.prevent
        @keydown.esc.stop.prevent="close"
      >
        <div class="question" tabindex="-1">
          <p class="muted small">{{ askerOf(row) }} · <UiTime :at="row.since" ago /></p>
          <h2>{{ questionOf(row) }}</h2>
          <p class="wrap why">{{ row.why }}</p>
          <p v-if="row.hold" class="muted small">{{ holdWords(row.hold) }}.</p>
          <p v-if="row.stuck && row.acted" class="toned tone-attention small wrap">
            Still stuck after this. {{ eventWords(row.acted) }}
          </p>
        </div>
        <ul ref="list" aria-label="Options">
          <li v-for="option in options.shown" :key="option.id">
            <button
              type="button"
              class="row option"
              :class="{ lead: option.id === row.lead, danger: option.danger }"
              :aria-description="option.disabled ?? option.tip"
              :aria-disabled="option.disabled ? true : undefined"
              @click="choose(option)"
            >
              <component :is="option.icon" />{{ option.label }}
            </button>
            <p class="muted small wrap consequence" aria-hidden="true">{{ option.disabled ?? option.tip }}</p>
          </li>
        </ul>
        <UiButton v-if="options.more" class="more" kind="quiet" small :action="showAll">{{
          counted(options.more, 'more option')
        }}</UiButton>
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style>
.decision-popover {
  width: min(540px, 100vw - 16px);
  max-height: min(620px, var(--reka-popper-available-height));
  overflow-y: auto;
  outline: none;
}
</style>

<style scoped>
.question {
  display: grid;
  gap: 3px;
  padding: 12px 14px;
  border-bottom: 1px solid var(--line);
  outline: none;
}
.why {
  white-space: pre-line;
}
ul {
  padding: 4px;
}
.more {
  margin: 0 0 8px 30px;
}
.consequence {
  padding-left: 25px;
}
li {
  position: relative;
  padding: 5px 10px;
  border-radius: 5px;
}
li:hover:not(:has([aria-disabled])),
li:has(:focus-visible) {
  background: var(--chosen);
}
.option {
  gap: 10px;
  font-weight: 500;
}
/* Its consequence can be clicked too. */
.option::after {
  content: '';
  position: absolute;
  inset: 0;
}
.lead {
  color: var(--amber);
}
.danger {
  color: var(--red);
}
.option[aria-disabled] {
  color: var(--muted);
  font-weight: 400;
  cursor: not-allowed;
}
</style>
