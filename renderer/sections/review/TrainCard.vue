<script setup lang="ts">
import {
  CirclePlay,
  Clock,
  FlaskConical,
  GitMerge,
  GitPullRequestArrow,
  Hourglass,
  SquareTerminal,
  Undo2,
} from '@lucide/vue';
import prettyMs from 'pretty-ms';
import { defineAsyncComponent, ref } from 'vue';
import type { TrainCar, TrainRow } from '#contract/review.ts';
import { call } from '../../bridge.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { askFirst } from '../../shell/questions.ts';
import type { Look } from '../../ui/command.ts';
import { usePresence } from '../../ui/presence.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiPill from '../../ui/UiPill.vue';
import { localRef } from '../../ui/words.ts';

const TerminalView = defineAsyncComponent(() => import('../../shell/terminal/TerminalView.vue'));

const CAR_LOOKS: Record<TrainCar['state'], Look> = {
  testing: { label: 'Testing', icon: FlaskConical, tone: 'active' },
  merging: { label: 'Merging', icon: GitMerge, tone: 'active' },
  updating: { label: 'Updating', icon: GitPullRequestArrow, tone: 'active' },
  waiting: { label: 'Waiting', icon: Clock, tone: 'neutral' },
};
const STALLED: Look = { label: 'Stalled', icon: Hourglass, tone: 'bad' };

const { train } = defineProps<{ train: TrainRow }>();
const navigation = useNavigation();
const presence = usePresence();
const showsTests = ref(false);

function estimate({ estimateAt }: TrainCar): string {
  if (estimateAt === null) return 'No estimate';
  const left = estimateAt - presence.now;
  return left < 60_000 ? 'In a minute or so' : `In about ${prettyMs(left, { compact: true })}`;
}

/** The notice above says why the train stands still, so each car need not. */
function reason({ why }: TrainCar): string {
  return train.stopped && why.endsWith(train.stopped.why) ? 'Waits for the train to go on.' : why;
}

function resume(): Promise<void> {
  const { repo, base } = train;
  return askFirst({
    title: `Resume merging into ${base}?`,
    description: `Skep goes on merging into ${base} of ${repo}, although it may still be red.`,
    confirm: 'Resume the train',
    submit: () => call('train.resume', { repo, base }),
  });
}

async function revert(): Promise<void> {
  const { run } = await call('deliveries.revert', { repo: train.repo, base: train.base });
  navigation.showRun(run, 'chat');
}
</script>

<template>
  <section class="card stack train" :aria-label="`Train into ${train.base} of ${train.repo}`">
    <div class="row">
      <div class="grow">
        <h2 class="wrap">{{ train.repo }} <span class="muted">into</span> {{ train.base }}</h2>
        <p v-if="!train.stopped" class="muted wrap">{{ train.why }}</p>
      </div>
      <UiButton :icon="SquareTerminal" :aria-expanded="showsTests" :action="() => (showsTests = !showsTests)"
        >{{ showsTests ? 'Hide' : 'Show' }} tests</UiButton
      >
    </div>
    <UiNotice v-if="train.stopped" tone="attention">
      <strong>The train has stopped.</strong> {{ train.stopped.why }}
      <p v-if="train.stopped.pulls.length > 0" class="row last">
        Merged last:
        <button
          v-for="pull in train.stopped.pulls"
          :key="pull"
          type="button"
          class="text-link"
          @click="navigation.showItem(pull, 'evidence')"
        >
          {{ localRef(pull, train.repo) }}
        </button>
      </p>
      <p v-if="train.stopped.revertRun">
        Merge the revert's pull request. The train goes on once {{ train.base }} is green.
      </p>
      <template #actions>
        <UiButton
          v-if="train.stopped.revertRun"
          small
          :action="() => navigation.showRun(train.stopped!.revertRun!, 'chat')"
          >Show the revert</UiButton
        >
        <UiButton
          v-else
          kind="attention"
          small
          :icon="Undo2"
          tip="Opens a pull request that takes those merges back"
          :action="revert"
          >Revert</UiButton
        >
        <UiButton small :icon="CirclePlay" :action="resume">Resume</UiButton>
      </template>
    </UiNotice>
    <ol v-if="train.cars.length > 0" aria-label="In the order in which they merge">
      <li v-for="(car, index) in train.cars" :key="car.item" class="row">
        <span class="muted numeric place">{{ index + 1 }}</span>
        <div class="grow">
          <button type="button" class="truncate title" @click="navigation.showItem(car.item, 'diff')">
            {{ car.title }}
          </button>
          <p class="muted small wrap">{{ localRef(car.item, train.repo) }} · {{ reason(car) }}</p>
        </div>
        <span v-if="!train.stopped" class="muted small">{{ estimate(car) }}</span>
        <UiPill :look="car.stalled ? STALLED : CAR_LOOKS[car.state]" />
      </li>
    </ol>
    <div v-if="showsTests" class="tests"><TerminalView :id="train.terminal" /></div>
  </section>
</template>

<style scoped>
.train {
  gap: 10px;
  padding: 12px 16px;
}
li {
  gap: 12px;
  padding: 5px 0;
  border-top: 1px solid var(--line);
}
.place {
  min-width: 16px;
  text-align: end;
}
.title {
  display: block;
  max-width: 100%;
  min-height: 24px;
  font-weight: 480;
}
.title:hover {
  text-decoration: underline;
}
.last {
  flex-wrap: wrap;
}
.tests {
  display: flex;
  flex-direction: column;
  height: 300px;
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
</style>
