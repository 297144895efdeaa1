<script setup lang="ts">
import { MessageSquarePlus } from '@lucide/vue';
import type { Inks } from './colour/inks.ts';
import DiffCode from './DiffCode.vue';
import type { CodeLine } from './lines.ts';
import { endsLine, type CodeRow } from './rows.ts';

const SIGNS = { added: '+', removed: '−', same: '' };

defineProps<{ row: CodeRow; inks: Inks | null; commentable: boolean; tabStop: boolean }>();
const emit = defineEmits<{ comment: [line: CodeLine]; focused: [key: CodeRow['key']] }>();

function step(event: KeyboardEvent, by: 1 | -1): void {
  const button = event.target as HTMLElement;
  const buttons = [...button.closest('.sheet')!.querySelectorAll<HTMLElement>('.add')];
  buttons[buttons.indexOf(button) + by]?.focus();
}
</script>

<template>
  <div class="line mono" :class="row.line.kind">
    <button
      v-if="commentable && endsLine(row)"
      type="button"
      class="add inset-focus"
      :aria-label="`Comment on ${row.line.kind === 'removed' ? 'removed ' : ''}line ${row.line.after ?? row.line.before} of ${row.line.path}`"
      :tabindex="tabStop ? 0 : -1"
      @focus="emit('focused', row.key)"
      @keydown.up.prevent="step($event, -1)"
      @keydown.down.prevent="step($event, 1)"
      @click="emit('comment', row.line)"
    >
      <MessageSquarePlus />
    </button>
    <span class="number">{{ row.from ? '' : row.line.before }}</span>
    <span class="number">{{ row.from ? '…' : row.line.after }}</span>
    <span class="sign">{{ SIGNS[row.line.kind] }}</span>
    <DiffCode
      :class="{ crlf: row.line.crlf && endsLine(row) }"
      :text="row.line.text.slice(row.from, row.to)"
      :inks="inks"
      :offset="row.line.offset + row.from"
    />
  </div>
</template>

<style scoped>
.add {
  position: absolute;
  inset: 0 auto 0 0;
  width: 104px;
  padding: 2px 0 0 3px;
  display: flex;
  color: var(--blue);
  opacity: 0;
}
.line:hover .add,
.add:focus-visible {
  opacity: 1;
}
.line {
  position: relative;
  display: grid;
  grid-template-columns: 42px 42px 20px minmax(0, 1fr);
  min-height: 20px;
  line-height: 20px;
}
.number {
  color: var(--muted);
  font-size: 11px;
  text-align: end;
  user-select: none;
}
.sign {
  color: var(--tone);
  text-align: center;
  user-select: none;
}
.crlf::after {
  content: ' CR';
  color: var(--muted);
  font-size: 9px;
}
.added {
  --tone: var(--green);
  --changed: light-dark(#bfe9cd, #17422a);
  background: var(--green-wash);
}
.removed {
  --tone: var(--red);
  --changed: light-dark(#f9d0cd, #5c2529);
  background: var(--red-wash);
}
</style>
