<script setup lang="ts">
import type { GovernorStatus, Wait } from '#contract/governor.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { formatMoment, shortRef } from '../../ui/words.ts';
import GovernorBox from './GovernorBox.vue';
import ReasonLine from './ReasonLine.vue';

defineProps<{ status: GovernorStatus }>();
const navigation = useNavigation();
const overview = useOverview();

function titleOf({ item, run, repo }: Wait): string {
  const title = overview.liveRuns.find(({ id }) => id === run)?.title;
  return title ?? item ?? `${run ? 'A task in' : 'Survey of'} ${repo}`;
}

function open({ item, run }: Wait): void {
  if (run) navigation.showRun(run, 'chat');
  else if (item) navigation.showItem(item, 'text');
  else navigation.go('governor', { tab: 'cadence' });
}
</script>

<template>
  <div>
    <GovernorBox title="Waiting" about="Queued runs, surveys, and the first issue in each role's lane.">
      <ul v-if="status.waits.length > 0">
        <ReasonLine
          v-for="wait in status.waits"
          :key="`${wait.repo} ${wait.role} ${wait.run ?? wait.item}`"
          :title="titleOf(wait)"
          :detail="wait.role"
          :why="wait.until ? `${wait.why} Until ${formatMoment(wait.until)}.` : wait.why"
          @open="open(wait)"
        />
      </ul>
      <p v-else class="muted">
        Nothing waits.
        <template v-if="overview.summary!.level < 5"
          >From level 5 Skep takes every actionable issue unasked, and from level 3 some.</template
        >
      </p>
    </GovernorBox>
    <GovernorBox title="Started" about="The latest runs, and why each began.">
      <ul v-if="status.starts.length > 0">
        <ReasonLine
          v-for="{ run, repo, role, title, why, at } in status.starts"
          :key="run"
          :title="title"
          :detail="`${shortRef(repo)} · ${role} · ${formatMoment(at)}`"
          :why="why"
          @open="navigation.showRun(run, 'chat')"
        />
      </ul>
      <p v-else class="muted">No run yet. Press Fix on an issue, switch on a survey or raise the level.</p>
    </GovernorBox>
  </div>
</template>
