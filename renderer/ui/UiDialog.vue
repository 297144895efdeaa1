<script setup lang="ts">
import {
  DialogContent,
  DialogDescription,
  DialogOverlay,
  DialogPortal,
  DialogRoot,
  DialogTitle,
} from 'reka-ui';
import { useOverlays } from './overlays/store.ts';
import { useTask } from './task.ts';
import UiButton from './UiButton.vue';
import UiNotice from './UiNotice.vue';

const {
  submit,
  disabled,
  confirm,
  kind = 'primary',
} = defineProps<{
  title: string;
  description: string;
  /** Names the action. Without it the dialog only has a Close button. */
  confirm?: string;
  kind?: 'primary' | 'danger' | 'attention';
  /** The dialog closes when this succeeds, unless it answers `'stay'`. */
  submit?: () => unknown;
  disabled?: string | null;
  wide?: boolean;
}>();

const overlays = useOverlays();
const { pending, problem, perform } = useTask();
const self = overlays.dialog;

function close(): void {
  if (overlays.dialog === self) overlays.dialog = null;
}

async function send(): Promise<void> {
  if (!submit || disabled || pending.value) return;
  await perform(async () => (await submit()) === 'stay' || close());
  if (problem.value && overlays.dialog !== self) overlays.toast(problem.value, true);
}

function focusFirstField(event: Event): void {
  const field = (event.target as HTMLElement).querySelector<HTMLElement>('input, textarea');
  if (!field) return;
  event.preventDefault();
  field.focus();
}
</script>

<template>
  <DialogRoot open @update:open="close">
    <DialogPortal>
      <DialogOverlay class="scrim" />
      <!-- A stray click outside must not throw away what was typed. -->
      <DialogContent as-child @open-auto-focus="focusFirstField" @interact-outside.prevent>
        <div class="floating dialog" :class="{ wide }">
          <form @submit.prevent="send" @keydown.ctrl.enter.prevent="send" @keydown.meta.enter.prevent="send">
            <div class="head">
              <DialogTitle class="title wrap">{{ title }}</DialogTitle>
              <DialogDescription class="muted wrap">{{ description }}</DialogDescription>
            </div>
            <div v-if="$slots.default" class="stack scroll body"><slot /></div>
            <slot name="pinned" />
            <UiNotice v-if="problem" class="problem">{{ problem }}</UiNotice>
            <div class="row foot">
              <span class="grow"><slot name="aside" /></span>
              <UiButton :action="close">{{ confirm ? 'Cancel' : 'Close' }}</UiButton>
              <UiButton v-if="confirm" submit :kind="kind" :disabled="disabled" :pending="pending">{{
                confirm
              }}</UiButton>
            </div>
          </form>
        </div>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style scoped>
.dialog {
  position: fixed;
  top: 12vh;
  left: 50%;
  width: min(520px, 100vw - 32px);
  border-radius: 12px;
  outline: none;
  translate: -50%;
}
.wide {
  width: min(780px, 100vw - 32px);
}
form {
  display: flex;
  flex-direction: column;
  max-height: 80vh;
}
.head {
  display: grid;
  gap: 4px;
  padding: 18px 20px 12px;
}
.title {
  font-size: 15px;
}
.body {
  flex: 0 1 auto;
  gap: 14px;
  padding: 4px 20px 8px;
}
.problem {
  margin: 6px 20px 0;
}
.foot {
  padding: 12px 20px 18px;
}
</style>
