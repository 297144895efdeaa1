<script setup lang="ts">
import { Bot, GitMerge, Play } from '@lucide/vue';
import { ref, useTemplateRef } from 'vue';
import { useUnasked } from '../../shell/questions.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiPill from '../../ui/UiPill.vue';
import { centreOf, fly } from './celebration.ts';
import { useActivityChoices } from './choices.ts';
import MergedBadge from './MergedBadge.vue';
import { MOVEMENTS, prefersStillness } from './motion.ts';
import StageStrip from './StageStrip.vue';

const choices = useActivityChoices();
const unasked = useUnasked();
const sample = useTemplateRef<HTMLElement>('sample');
const target = useTemplateRef<HTMLElement>('target');
const badge = useTemplateRef<{ $el: HTMLElement }>('badge');
const stillness = prefersStillness() ? 'Your system asks for reduced motion, so nothing moves.' : null;
const phase = ref(1);

function preview(): void {
  phase.value = phase.value === 1 ? 4 : 1;
}

function celebrate(): Promise<void> {
  return fly(badge.value!.$el, centreOf(sample.value!.querySelector('.marker')!), target.value!);
}
</script>

<template>
  <UiDialog
    title="Activity's choices"
    description="Each applies at once, and is remembered on this computer."
  >
    <section class="stack">
      <div class="row">
        <h3 id="movement" class="grow">When a row moves on</h3>
        <UiButton small :icon="Play" :disabled="stillness" :action="preview">Preview</UiButton>
      </div>
      <div class="movements" role="radiogroup" aria-labelledby="movement">
        <label v-for="(label, value) in MOVEMENTS" :key="value" class="row">
          <input v-model="choices.movement" type="radio" name="movement" :value="value" @change="preview" />{{
            label
          }}
        </label>
      </div>
      <div ref="sample" class="card sample" aria-hidden="true">
        <StageStrip :phase="phase"
          ><UiPill :look="{ label: 'Sample', icon: Bot, tone: 'active' }"
        /></StageStrip>
      </div>
      <p v-if="stillness" class="muted small">{{ stillness }}</p>
    </section>
    <div class="row">
      <label class="row"><input v-model="choices.celebrates" type="checkbox" />Celebrate each merge</label>
      <span ref="target" class="row tone-good toned target"><GitMerge /></span>
      <UiButton small :icon="Play" :disabled="stillness" :action="celebrate">Try it</UiButton>
      <MergedBadge ref="badge" text="Sample merged" />
    </div>
    <section class="row confirmations">
      <div class="grow">
        <h3>Confirmations</h3>
        <p class="muted small" role="status">
          {{
            unasked.names.length > 0
              ? `No longer asked: ${unasked.names.join(', ')}.`
              : 'None is switched off.'
          }}
        </p>
      </div>
      <UiButton
        small
        :disabled="unasked.names.length > 0 ? null : 'None is switched off.'"
        :action="() => (unasked.names = [])"
      >
        Reset confirmations
      </UiButton>
    </section>
  </UiDialog>
</template>

<style scoped>
.movements {
  display: grid;
  grid-template-columns: repeat(4, auto);
  gap: 6px;
}
input {
  margin: 0;
  accent-color: var(--blue);
}
.sample {
  --row: var(--card);
  padding: 22px 20px;
}
.target {
  margin-left: auto;
}
.confirmations {
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
</style>
