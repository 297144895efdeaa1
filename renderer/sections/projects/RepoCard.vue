<script setup lang="ts">
import { CirclePlus, Folder, Pencil, Play, RefreshCw, Server, Trash2 } from '@lucide/vue';
import { computed } from 'vue';
import type { RepoRow } from '#contract/repos.ts';
import { OPEN_BANDS } from '#contract/stages.ts';
import { call } from '../../bridge.ts';
import { BAND_LOOKS, FORGE_NAMES } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { askFirst, describeTask, newIssue } from '../../shell/questions.ts';
import { menuListeners, type Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTime from '../../ui/UiTime.vue';
import { formatCount } from '../../ui/words.ts';

const { repo } = defineProps<{ repo: RepoRow }>();
const navigation = useNavigation();
const overlays = useOverlays();

function remove(): Promise<void> {
  return askFirst({
    title: `Remove ${repo.name}?`,
    description:
      "Skep stops watching it. The repository itself is not touched, and Skep's records and workspaces for it stay.",
    confirm: 'Remove repository',
    submit: () => call('repos.remove', { repo: repo.name }),
  });
}

const menu = computed((): Menu => ({
  label: `Actions for ${repo.name}`,
  commands: [
    {
      label: 'Edit commands',
      icon: Pencil,
      run: () => overlays.showDialog(import('./CommandsDialog.vue'), { repo }),
    },
    { label: 'Remove', icon: Trash2, danger: true, run: remove },
  ],
}));
</script>

<template>
  <article class="card stack repo" :aria-label="repo.name" v-on="menuListeners(() => menu)">
    <div class="row head">
      <component :is="repo.forge === 'local' ? Folder : Server" class="muted" />
      <div class="grow">
        <h2 class="truncate">{{ repo.name }}</h2>
        <p v-tip="repo.location" class="truncate muted small">
          {{ repo.sample ? 'The sample project' : `${FORGE_NAMES[repo.forge]} · ${repo.location}` }}
        </p>
      </div>
      <UiMenuButton :menu="menu" />
    </div>

    <div class="bands">
      <button
        v-for="band in OPEN_BANDS"
        :key="band"
        type="button"
        class="inset-focus"
        @click="navigation.go('activity', { band, repo: repo.name })"
      >
        <strong
          class="numeric"
          :class="repo.counts[band] > 0 ? `toned tone-${BAND_LOOKS[band].tone}` : 'muted'"
        >
          {{ repo.syncedAt ? formatCount(repo.counts[band]) : '–' }}
        </strong>
        <span class="truncate muted">{{ BAND_LOOKS[band].label }}</span>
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
    </dl>

    <UiNotice v-if="repo.problem">{{ repo.problem }}</UiNotice>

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
  gap: 10px;
  margin-right: -6px;
}
.head > svg {
  margin-top: 3px;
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
  padding: 6px 10px 7px;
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
.foot {
  gap: 6px;
  margin: auto -6px 0 0;
}
.age {
  text-align: end;
}
</style>
