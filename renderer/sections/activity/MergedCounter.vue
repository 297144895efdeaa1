<script setup lang="ts">
import { GitMerge } from '@lucide/vue';
import { ref, shallowRef, useId, useTemplateRef, watch } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { usePresence } from '../../ui/presence.ts';
import UiTime from '../../ui/UiTime.vue';
import { formatCount, shortRef } from '../../ui/words.ts';
import { fly, placeOfPull } from './celebration.ts';
import { useActivityChoices } from './choices.ts';
import MergedBadge from './MergedBadge.vue';
import { prefersStillness } from './motion.ts';

const presence = usePresence();
const choices = useActivityChoices();
const navigation = useNavigation();
const id = useId();
const drum = useTemplateRef<HTMLElement>('drum');
const badge = useTemplateRef<{ $el: HTMLElement }>('badge');
const { data } = useLiveView('merges', () => ({ dayStart: new Date(presence.now).setHours(0, 0, 0, 0) }));

/** Behind the true counts while a badge is in the air, so that they roll as it lands. */
const shown = shallowRef<{ total: number; today: number } | null>(null);
const news = ref('');
let flights = 0;

function roll(before: number, after: number): void {
  const [old, digits] = [formatCount(before), formatCount(after)];
  [...(drum.value?.children ?? [])].forEach((wheel, index) => {
    if (old.at(index - digits.length) !== digits[index])
      wheel.animate({ translate: ['0 90%', '0 0'], opacity: [0, 1] }, { duration: 450, easing: 'ease-out' });
  });
}

watch(data, async (after, before) => {
  // What was merged while nobody was looking comes with a new subscription, and is no occasion.
  const gained = before?.params === after!.params ? after!.meta.total - before.meta.total : 0;
  const [newest] = after!.rows;
  if (gained > 0 && newest && choices.celebrates) {
    news.value = gained > 1 ? `${gained} merged` : `${shortRef(newest.ref)} merged`;
    flights++;
    await fly(badge.value!.$el, placeOfPull(newest.ref), drum.value!);
    flights--;
  }
  if (flights === 0) shown.value = data.value!.meta;
});

watch(
  () => shown.value?.total,
  (after, before) => {
    if (news.value && before !== undefined && after !== undefined && !prefersStillness()) roll(before, after);
    news.value = '';
  },
  { flush: 'post' },
);
</script>

<template>
  <button v-if="shown" type="button" class="row muted numeric counter" :popovertarget="id">
    <GitMerge class="tone-good toned" />
    <span>
      <strong ref="drum" class="tone-good toned drum">
        <span v-for="(digit, index) in formatCount(shown.total)" :key="index">{{ digit }}</span>
      </strong>
      merged<span class="today"> · {{ formatCount(shown.today) }} today</span>
    </span>
  </button>
  <div :id="id" popover class="floating recent" role="group" aria-label="Recent merges">
    <p v-if="data?.rows.length === 0" class="muted small">
      Skep's pull requests show here once they are merged.
    </p>
    <button
      v-for="merge in data?.rows"
      :key="merge.id"
      type="button"
      class="row merge"
      :popovertarget="id"
      popovertargetaction="hide"
      @click="navigation.showItem(merge.ref, 'diff')"
    >
      <span class="mono muted">{{ shortRef(merge.ref) }}</span>
      <span class="grow truncate">{{ merge.title }}</span>
      <UiTime class="muted small" :at="merge.at" ago />
    </button>
  </div>
  <MergedBadge ref="badge" :text="news" />
</template>

<style scoped>
.counter {
  flex: none;
  gap: 6px;
  height: 28px;
  padding: 0 8px;
  border-radius: var(--radius);
}
.counter:hover,
.merge:hover {
  background: var(--hover);
}
.drum {
  display: inline-block;
  overflow: clip;
}
.drum span {
  display: inline-block;
}
.recent {
  inset: auto;
  width: 420px;
  margin: 4px 0;
  padding: 4px;
  color: inherit;
  position-area: bottom span-left;
  position-try-fallbacks: bottom;
}
.merge,
p {
  width: 100%;
  padding: 5px 8px;
  border-radius: 5px;
}
@container page (width < 620px) {
  .today {
    display: none;
  }
}
</style>
