<script setup lang="ts">
import { CirclePlus, Folder, Play, RefreshCw, Server, Settings } from '@lucide/vue';
import { computed } from 'vue';
import { SIGNALS, type ItemFilter } from '#contract/facets.ts';
import type { ProjectCounts } from '#contract/projects.ts';
import type { RepoRow } from '#contract/repos.ts';
import { OPEN_BANDS } from '#contract/stages.ts';
import { call } from '../../bridge.ts';
import { showAccounts } from '../../shell/accounts/dialogs.ts';
import { levelName } from '../../shell/governor-words.ts';
import { useItemFilter } from '../../shell/item-filter.ts';
import { BAND_LOOKS, FORGE_NAMES } from '../../shell/looks.ts';
import { useOverview } from '../../shell/overview.ts';
import { changeLevel, chooseSurveys, describeTask, newIssue } from '../../shell/questions.ts';
import { menuListeners } from '../../ui/overlays/menu.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiPill from '../../ui/UiPill.vue';
import UiTime from '../../ui/UiTime.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { SIGNAL_LOOKS } from '../../shell/filter/facet-names.ts';
import { editRepo, repoMenu, togglePause } from './repo-menu.ts';

/** `counts` is left out when nothing is open. */
const { repo, counts } = defineProps<{ repo: RepoRow; counts?: ProjectCounts }>();
const itemFilter = useItemFilter();
const overview = useOverview();

const menu = computed(() => repoMenu(repo));
const place = computed(() => {
  if (repo.sample) return 'The sample project';
  if (repo.forge === 'local') return `${FORGE_NAMES.local} · ${repo.location}`;
  const host = URL.parse(repo.location)?.host ?? repo.location;
  return `${FORGE_NAMES[repo.forge]}${repo.forge === 'github' && host !== 'github.com' ? ' Enterprise' : ''} · ${host}`;
});
const signals = computed(() =>
  SIGNALS.filter((signal) => counts?.signals[signal]).map((signal) => {
    const look = SIGNAL_LOOKS[signal];
    return { signal, look: { ...look, label: `${look.label} · ${formatCount(counts!.signals[signal])}` } };
  }),
);

function show(filter: ItemFilter): void {
  itemFilter.show({ ...filter, repo: [repo.name] });
}
</script>

<template>
  <article class="card stack repo" :aria-label="repo.name" v-on="menuListeners(() => menu)">
    <div class="row head">
      <component :is="repo.forge === 'local' ? Folder : Server" class="muted" />
      <div class="grow">
        <h2 class="truncate">
          <button type="button" class="go" @click="show({})">{{ repo.name }}</button>
        </h2>
        <p v-tip="repo.location" class="truncate muted small">
          {{ place }}
        </p>
      </div>
      <UiButton kind="quiet" :icon="Settings" label="Settings" :action="() => editRepo(repo)" />
      <UiMenuButton :menu="menu" />
    </div>

    <div class="bands">
      <button
        v-for="band in OPEN_BANDS"
        :key="band"
        type="button"
        class="inset-focus"
        @click="show({ band: [band] })"
      >
        <strong
          class="numeric"
          :class="counts?.bands[band] ? `toned tone-${BAND_LOOKS[band].tone}` : 'muted'"
        >
          {{ repo.syncedAt ? formatCount(counts?.bands[band] ?? 0) : '–' }}
        </strong>
        <span class="truncate muted">{{ BAND_LOOKS[band].label }}</span>
      </button>
    </div>

    <div v-if="repo.syncedAt" class="row signals small">
      <button type="button" class="go muted numeric" @click="show({ kind: ['issue'] })">
        {{ counted(counts?.issues ?? 0, 'issue') }}
      </button>
      <button type="button" class="go muted numeric" @click="show({ kind: ['pr'] })">
        {{ counted(counts?.pulls ?? 0, 'pull request') }}
      </button>
      <button
        v-for="{ signal, look } in signals"
        :key="signal"
        type="button"
        class="row go"
        @click="show({ signal: [signal] })"
      >
        <UiPill :look="look" />
      </button>
    </div>

    <dl class="facts small">
      <dt>Agent</dt>
      <dd>{{ repo.backend }}</dd>
      <dt>Branch</dt>
      <dd :class="repo.defaultBranch ? 'mono' : 'muted'">{{ repo.defaultBranch ?? 'Not read yet' }}</dd>
      <dt>Set-up</dt>
      <dd class="wrap" :class="repo.setup ? 'mono' : 'muted'">{{ repo.setup ?? 'None' }}</dd>
      <dt>Verify</dt>
      <dd class="wrap" :class="repo.verify ? 'mono' : 'muted'">
        {{ repo.verify ?? 'None, so each change is recorded as a skip' }}
      </dd>
      <dt>Level</dt>
      <dd>
        <button type="button" class="go" @click="changeLevel(repo.name)">
          {{ repo.level ? `Pinned to L${repo.level}` : levelName(overview.summary!.level) }}
        </button>
      </dd>
      <dt>Surveys</dt>
      <dd>
        <button
          type="button"
          class="go"
          :class="{ muted: repo.surveys.length === 0 }"
          @click="chooseSurveys(repo)"
        >
          {{ repo.surveys.join(', ') || 'None switched on' }}
        </button>
      </dd>
    </dl>

    <UiNotice v-if="repo.paused" tone="neutral"
      >Paused. No agent works here until you resume.<template #actions
        ><UiButton small :action="() => togglePause(repo)">Resume repository</UiButton></template
      ></UiNotice
    >

    <UiNotice v-if="repo.problem"
      >{{ repo.problem
      }}<template #actions
        ><UiButton v-if="repo.forge !== 'local'" small :action="() => showAccounts()"
          >Accounts</UiButton
        ></template
      ></UiNotice
    >

    <div class="row foot">
      <UiButton :icon="CirclePlus" :action="() => newIssue(repo.name)">New issue</UiButton>
      <UiButton :icon="Play" :action="() => describeTask(repo.name)">Describe a task</UiButton>
      <span class="grow truncate muted small age">
        <template v-if="repo.syncedAt">Synced <UiTime :at="repo.syncedAt" ago /></template>
        <template v-else>Not synced yet</template>
      </span>
      <UiButton
        kind="quiet"
        :icon="RefreshCw"
        label="Sync"
        :action="() => call('repos.sync', { repo: repo.name })"
      />
    </div>
  </article>
</template>

<style scoped>
.repo {
  padding: 14px 16px;
}
.head {
  align-items: start;
  gap: 0;
  margin-right: -6px;
}
.head > svg {
  margin: 3px 10px 0 0;
}
h2 {
  font-size: 14px;
}
.bands {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: 8px;
}
.bands button {
  display: grid;
  padding: 6px 4px 7px 10px;
  font-size: 11px;
}
.bands button + button {
  border-left: 1px solid var(--line);
}
.bands button:hover {
  background: var(--hover);
}
.bands strong {
  font-size: 16px;
}
.facts {
  grid-template-columns: repeat(2, max-content minmax(0, 1fr));
}
.go:hover {
  text-decoration: underline;
}
.signals {
  flex-wrap: wrap;
  gap: 2px 10px;
  margin: -4px 0;
}
.signals button {
  height: 24px;
}
.foot {
  gap: 6px;
  margin: auto -6px 0 0;
}
.age {
  text-align: end;
}
</style>
