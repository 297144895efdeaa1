<script setup lang="ts">
import { computed } from 'vue';
import type { AgentRow, BackendRow } from '#contract/agents.ts';
import { isBetterDefault, remediesOf, switchTo, type Remedy } from '../../shell/backends/remedies.ts';
import RemedyButtons from '../../shell/backends/RemedyButtons.vue';
import { useNavigation } from '../../shell/navigation.ts';
import RunLine from '../../shell/RunLine.vue';
import { menuListeners } from '../../ui/overlays/menu.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTime from '../../ui/UiTime.vue';
import { counted, formatMoment } from '../../ui/words.ts';
import RoleRun from './RoleRun.vue';
import { AGENT_LOOKS, claimsInWords, rightInWords, roleCommands, roleMenu, runsOn } from './roles.ts';

const MOST_RUNS = 3;

const { agent, backends } = defineProps<{ agent: AgentRow; backends: BackendRow[] }>();
const navigation = useNavigation();

const backend = computed(() => backends.find(({ id }) => id === agent.backend?.id));
const isAtWork = computed(() => agent.state === 'working' || agent.state === 'needs-you');
const resetsAt = computed(() => (agent.state === 'limit' ? backend.value?.hold?.until : null));
const unlisted = computed(() =>
  [
    agent.runs.length > MOST_RUNS && `${agent.runs.length - MOST_RUNS} more at work`,
    agent.queued > 0 && `${agent.queued} queued`,
  ].filter(Boolean),
);

const remedies = computed((): Remedy[] => {
  if (!backend.value) return [];
  const own = remediesOf(backend.value);
  if (own.length > 0 || backend.value.state === 'ready') return own;
  const other = backend.value.isDefault && backends.find((one) => isBetterDefault(one, backends));
  const setUp = { label: 'Set up a CLI', run: () => navigation.go('agents', { tab: 'clis' }) };
  return other ? [switchTo(other), setUp] : [{ ...setUp, needsYou: true }];
});
</script>

<template>
  <section class="card role" :aria-label="agent.id" v-on="menuListeners(() => roleMenu(agent))">
    <div>
      <div class="row">
        <h2 class="truncate">{{ agent.id }}</h2>
        <span v-if="agent.paused && isAtWork" class="tag">Paused</span>
        <span class="grow" />
        <span v-if="!agent.backend" class="tag">Always on</span>
        <UiPill v-else :look="AGENT_LOOKS[agent.state]" />
      </div>
      <p v-if="agent.about" class="muted small wrap about">{{ agent.about }}</p>
    </div>

    <div class="grow now" role="group" aria-label="Now">
      <template v-if="isAtWork">
        <div v-for="run in agent.runs.slice(0, MOST_RUNS)" :key="run.id" class="live">
          <RoleRun :run="run" />
          <p class="truncate muted small">{{ (run.state === 'working' && run.pulse.tool) || run.why }}</p>
          <RunLine :pulse="run.pulse" :since="run.createdAt" :until="run.endedAt" />
        </div>
        <button
          v-if="unlisted.length > 0"
          type="button"
          class="text-link small"
          @click="navigation.go('runs', { role: agent.id, filter: 'live' })"
        >
          {{ unlisted.join(', ') }}
        </button>
      </template>
      <p v-else class="wrap">
        {{ agent.now }} <template v-if="resetsAt">It resets at {{ formatMoment(resetsAt) }}.</template>
      </p>
      <RemedyButtons :remedies="remedies" />
    </div>

    <dl v-if="agent.backend" class="facts small">
      <dt>Runs on</dt>
      <dd class="wrap">
        {{ runsOn(agent) }}
        <span v-if="agent.reposWithOwnBackend > 0" class="muted"
          >(not in {{ counted(agent.reposWithOwnBackend, 'repository', 'repositories') }})</span
        >
      </dd>
      <dt>May unasked</dt>
      <dd class="wrap">{{ rightInWords(agent) }}</dd>
      <dt>Schedule</dt>
      <dd class="wrap">{{ agent.schedule }}</dd>
      <template v-if="agent.claimCount > 0">
        <dt>Claims</dt>
        <dd class="truncate">{{ claimsInWords(agent) }}</dd>
      </template>
      <dt>Last run</dt>
      <dd v-if="agent.lastRun" class="row last">
        <RoleRun :run="agent.lastRun" />
        <span class="muted when"><UiTime :at="agent.lastRun.endedAt!" ago /></span>
      </dd>
      <dd v-else>None yet</dd>
    </dl>

    <div v-if="agent.backend" class="row controls">
      <UiButton
        v-for="({ label, icon, disabled, run }, id) in roleCommands(agent)"
        :key="id"
        kind="quiet"
        small
        :icon="icon"
        :disabled="disabled"
        :action="run"
        >{{ label }}</UiButton
      >
      <span class="grow" />
      <UiMenuButton :menu="roleMenu(agent)" small />
    </div>
  </section>
</template>

<style scoped>
.role {
  display: flex;
  flex-direction: column;
  gap: 10px;
  min-width: 0;
  padding: 12px 14px 6px;
}
.about {
  margin-top: 2px;
}
.now {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 8px;
}
.live {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 1px;
}
.facts {
  row-gap: 2px;
}
.last {
  margin-block: -3px;
}
.last,
dt:has(+ .last) {
  align-self: center;
}
.when {
  flex: none;
}
.controls {
  gap: 0;
  margin: 0 -14px;
  padding: 6px 6px 0;
  border-top: 1px solid var(--line);
}
.controls .button[aria-disabled] {
  border-color: transparent;
}
</style>
