<script setup lang="ts">
import { computed } from 'vue';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { formatMoment, shortRef } from '../../ui/words.ts';
import { useNavigation } from '../navigation.ts';
import { carryOut, deciding, look } from './deciding.ts';
import ModelWait from './ModelWait.vue';
import SentMessage from './SentMessage.vue';

const { item, title } = defineProps<{ item: string; title: string }>();
const overlays = useOverlays();
const one = deciding(item, title);
const preview = computed(() => one.preview);
const isComing = computed(() => !one.problem && (!one.preview || one.preview.state === 'thinking'));
void look(one, true);

async function send(): Promise<'stay' | undefined> {
  await carryOut(one);
  if (one.result) overlays.toast(`Skep decided to ${one.result.did}.`);
  // The dialog may have been closed meanwhile.
  else if (!overlays.dialog) overlays.toast(one.problem!, true);
  return one.result ? undefined : 'stay';
}

async function switchOn(): Promise<void> {
  await call('settings.set', { path: ['decide', 'model'], value: true });
  await look(one, true);
}

function showRun(run: string): void {
  overlays.dialog = null;
  useNavigation().showRun(run, 'chat');
}
</script>

<template>
  <UiDialog
    title="Let Skep decide"
    :description="`${shortRef(item)} · ${preview?.title ?? title}`"
    :confirm="isComing || preview?.token ? 'Let Skep do that' : undefined"
    :disabled="isComing ? 'There is no decision yet.' : null"
    :submit="send"
  >
    <UiNotice v-if="one.problem">{{ one.problem }}</UiNotice>
    <UiProgress v-else-if="!preview" label="Reading it afresh" />
    <div class="stack" aria-live="polite">
      <template v-if="preview">
        <UiNotice v-if="preview.note" :tone="preview.state === 'ineffective' ? 'attention' : 'neutral'">{{
          preview.note
        }}</UiNotice>
        <dl class="facts wrap">
          <dt>Skep would</dt>
          <dd v-if="preview.state === 'thinking'">
            <ModelWait :run="preview.run!" @ended="look(one, false)" />
          </dd>
          <dd v-else>
            <strong>{{ preview.would }}</strong>
          </dd>
          <dt>{{ preview.deadline ? 'Now' : 'Why' }}</dt>
          <dd>{{ preview.why }}</dd>
          <dt>Then</dt>
          <dd>{{ preview.next }}</dd>
          <template v-if="preview.deadline">
            <dt>Deadline</dt>
            <dd>{{ formatMoment(preview.deadline) }}</dd>
          </template>
        </dl>
        <SentMessage v-if="preview.rule === 'model'" :message="preview.message" />
      </template>
    </div>
    <details v-if="preview" class="small">
      <summary class="muted">Details</summary>
      <div class="stack more">
        <SentMessage v-if="preview.rule !== 'model'" :message="preview.message" />
        <p class="muted">
          Rule: <code>{{ preview.rule }}</code>. Skep never merges, touches what is held, grants access or
          clears a sentinel alert for you.
        </p>
      </div>
    </details>
    <template #aside>
      <UiButton
        v-if="preview?.rule === 'model-off'"
        tip="From now on, a model is asked where no rule fits. Its runs count towards your budget."
        :action="switchOn"
        >Switch on and ask</UiButton
      >
      <UiButton v-else-if="preview?.state === 'unasked'" :action="() => look(one, true)"
        >Ask a model</UiButton
      >
      <UiButton v-else-if="preview?.run" kind="quiet" :action="() => showRun(preview!.run!)"
        >Show the model's run</UiButton
      >
    </template>
  </UiDialog>
</template>

<style scoped>
summary {
  width: fit-content;
  cursor: pointer;
}
.more {
  margin-top: 8px;
}
</style>
