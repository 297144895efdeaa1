<script setup lang="ts">
import { computed } from 'vue';
import type { AgentRow } from '#contract/agents.ts';
import { useNavigation } from '../../shell/navigation.ts';
import RunLine from '../../shell/RunLine.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTable from '../../ui/UiTable.vue';
import UiTime from '../../ui/UiTime.vue';
import { editRole } from './dialogs.ts';
import { AGENT_LOOKS, claimsInWords, roleMenu, runsOn } from './roles.ts';

const { agents } = defineProps<{ agents: AgentRow[] }>();
const navigation = useNavigation();
const page = computed(() => ({ rows: agents, offset: 0, total: agents.length }));

function latestRun({ runs, lastRun }: AgentRow): string | undefined {
  return (runs[0] ?? lastRun)?.id;
}

function open(agent: AgentRow): void {
  const run = latestRun(agent);
  if (run) navigation.showRun(run, 'chat');
  else if (agent.backend) void editRole(agent.id);
}
</script>

<template>
  <UiTable
    class="activity"
    label="Agent activity"
    :page="page"
    :is-open="(agent) => navigation.isShown(latestRun(agent) ?? '')"
    :menu="roleMenu"
    @open="open"
  >
    <template #head>
      <div role="columnheader">Agent</div>
      <div role="columnheader">State</div>
      <div role="columnheader" class="now">Now</div>
      <div role="columnheader" class="roomy">Claims</div>
      <div role="columnheader" class="now end">Last action</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <div role="gridcell" class="grow">
        <div class="truncate name">{{ row.id }}</div>
        <div class="truncate muted small">{{ runsOn(row) }}</div>
      </div>
      <div role="gridcell" class="row"><UiPill :look="AGENT_LOOKS[row.state]" /></div>
      <div role="gridcell" class="grow now">
        <div class="truncate">{{ row.now }}</div>
        <RunLine
          v-if="row.runs[0]"
          class="figures-line"
          :pulse="row.runs[0].pulse"
          :since="row.runs[0].createdAt"
          :until="null"
        />
        <div v-else class="truncate muted small">
          {{ row.opensAt ? `Opens at level ${row.opensAt}` : row.schedule }}
        </div>
      </div>
      <div role="gridcell" class="roomy truncate muted small">{{ claimsInWords(row) || 'None' }}</div>
      <div role="gridcell" class="now end muted small numeric">
        <UiTime v-if="row.actedAt" :at="row.actedAt" ago /><template v-else>Never</template>
      </div>
      <div role="gridcell"><UiMenuButton :menu="roleMenu(row)" :tabindex="tabindex" /></div>
    </template>
  </UiTable>
</template>

<style scoped>
.activity {
  --columns: 210px 116px minmax(0, 1fr) 150px 76px 28px;
  margin-top: 6px;
}
.name {
  font-weight: 540;
}
.end {
  text-align: end;
}
.figures-line {
  height: 18px;
  overflow: hidden;
}
@container page (width < 900px) {
  .activity {
    --columns: 130px 116px minmax(0, 1fr) 76px 28px;
  }
  .roomy {
    display: none;
  }
}
@container page (width < 560px) {
  .activity {
    --columns: minmax(0, 1fr) 116px 28px;
  }
  .now {
    display: none;
  }
}
</style>
