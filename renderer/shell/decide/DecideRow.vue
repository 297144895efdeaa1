<script setup lang="ts">
import { CircleCheck, CircleX, Clock, UserRound } from '@lucide/vue';
import { computed } from 'vue';
import type { DecisionPreview } from '#contract/decide.ts';
import type { Look } from '../../ui/command.ts';
import UiPill from '../../ui/UiPill.vue';
import { shortRef } from '../../ui/words.ts';
import { look, type Deciding } from './deciding.ts';
import ModelWait from './ModelWait.vue';
import SentMessage from './SentMessage.vue';

const LOOKS: Partial<Record<DecisionPreview['state'], Look>> = {
  left: { label: 'Left to you', icon: UserRound, tone: 'neutral' },
  decided: { label: 'Decided before', icon: Clock, tone: 'neutral' },
  ineffective: { label: 'No effect', icon: UserRound, tone: 'attention' },
};

const { one } = defineProps<{ one: Deciding; ticked: boolean }>();
defineEmits<{ tick: [on: boolean] }>();

const pill = computed((): Look | undefined => {
  if (one.problem) return { label: 'Refused', icon: CircleX, tone: 'bad' };
  if (one.result) return { label: 'Decided', icon: CircleCheck, tone: 'good' };
  return one.preview ? LOOKS[one.preview.state] : undefined;
});
</script>

<template>
  <li>
    <span class="tick">
      <input
        v-if="one.preview?.token && !one.result"
        type="checkbox"
        :aria-label="`${one.item}: ${one.preview.would}`"
        :checked="ticked"
        @change="$emit('tick', !ticked)"
      />
    </span>
    <div class="grow wrap words">
      <p class="muted small truncate">{{ shortRef(one.item) }} · {{ one.title }}</p>
      <p v-if="one.preview?.state === 'thinking'">
        <ModelWait :run="one.preview.run!" @ended="look(one, false)" />
      </p>
      <template v-else-if="one.preview">
        <p v-if="one.preview.note">{{ one.preview.note }}</p>
        <p>
          <strong>{{ one.preview.would }}</strong> {{ one.preview.why }}
        </p>
        <p v-if="one.preview.token" class="muted small">{{ one.preview.next }}</p>
        <SentMessage :message="one.preview.message" />
      </template>
      <p v-else-if="!one.problem" class="muted">Reading it afresh.</p>
      <p v-if="one.problem" class="toned tone-bad small">{{ one.problem }}</p>
    </div>
    <UiPill v-if="pill" :look="pill" />
  </li>
</template>

<style scoped>
li {
  display: flex;
  align-items: start;
  gap: 10px;
  padding-block: 9px;
  border-top: 1px solid var(--line);
}
.tick {
  flex: none;
  width: 16px;
}
.tick input {
  margin: 3px 0 0;
}
.words {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 2px;
}
</style>
