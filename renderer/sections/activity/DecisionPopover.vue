<script setup lang="ts">
import { PopoverAnchor, PopoverContent, PopoverPortal, PopoverRoot } from 'reka-ui';
import { computed } from 'vue';
import type { ActivityRow } from '#contract/activity.ts';
import { itemCommands, type ActionCommand } from '../../shell/actions.ts';
import { landmarkOf, placeOf } from '../../ui/overlays/place.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiTime from '../../ui/UiTime.vue';
import { askerOf, eventWords, holdWords } from './words.ts';

const { row, anchor } = defineProps<{ row: ActivityRow; anchor: HTMLElement }>();
const emit = defineEmits<{ close: [] }>();
const overlays = useOverlays();
const place = placeOf(anchor);

/** The best first, and last what cannot be used. */
const options = computed(() => {
  const rank = ({ id, disabled, danger }: ActionCommand): number =>
    id === row.lead ? 0 : disabled ? 3 : danger ? 2 : 1;
  return itemCommands(row).sort((a, b) => rank(a) - rank(b));
});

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
          <p class="wrap why">{{ row.why }}</p>
          <p v-if="row.hold" class="muted small">{{ holdWords(row.hold) }}.</p>
          <p v-if="row.stuck && row.acted" class="toned tone-attention small wrap">
            Still stuck after this. {{ eventWords(row.acted) }}
          </p>
        </div>
        <ul aria-label="Options">
          <li v-for="option in options" :key="option.id">
            <button
              type="button"
              class="option inset-focus"
              :class="{ lead: option.id === row.lead, danger: option.danger }"
              :aria-label="option.label"
              :aria-description="option.disabled ?? option.tip"
              :aria-disabled="option.disabled ? true : undefined"
              @click="choose(option)"
            >
              <component :is="option.icon" />
              <span class="name">{{ option.label }}</span>
              <span class="muted small wrap consequence">{{ option.disabled ?? option.tip }}</span>
            </button>
          </li>
        </ul>
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style>
.decision-popover {
  width: min(460px, 100vw - 16px);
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
  font-weight: 540;
  white-space: pre-line;
}
ul {
  padding: 4px;
}
.option {
  display: grid;
  grid-template-columns: 15px 1fr;
  align-items: center;
  column-gap: 10px;
  width: 100%;
  padding: 5px 10px;
  border-radius: 5px;
}
.option svg {
  color: var(--muted);
}
.option:hover {
  background: var(--chosen);
}
.name {
  font-weight: 500;
}
.consequence {
  grid-column: 2;
}
.lead :is(.name, svg) {
  color: var(--amber);
}
.danger .name {
  color: var(--red);
}
.option[aria-disabled] {
  background: none;
  cursor: not-allowed;
}
.option[aria-disabled] .name {
  color: var(--muted);
  font-weight: 400;
}
</style>
