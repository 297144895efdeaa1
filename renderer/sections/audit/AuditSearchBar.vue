<script setup lang="ts">
import { Bookmark, ShieldAlert, X } from '@lucide/vue';
import { computed } from 'vue';
import { MAX_QUERY_LENGTH } from '#contract/audit-words.ts';
import { ACTORS } from '../../shell/actors.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { openMenu } from '../../ui/overlays/menu.ts';
import UiButton from '../../ui/UiButton.vue';
import UiPopover from '../../ui/UiPopover.vue';
import { currentFilter } from './audit-filter.ts';
import AuditFacets from './AuditFacets.vue';
import { RANGES } from './ranges.ts';
import { savedSearchesMenu } from './saved-searches.ts';

const navigation = useNavigation();
const { data: saved } = useLiveView('auditSearches', () => ({}));

const query = computed({
  get: () => navigation.query.query ?? '',
  set: (query) => navigation.refine({ query }),
});
const facets = computed(() => {
  const { actor, repo, hours, until } = currentFilter();
  return Object.entries({
    actor: actor && `Who: ${ACTORS[actor].name}`,
    repo,
    hours: hours && (RANGES.find(({ value }) => Number(value) === hours)?.label ?? `The last ${hours} hours`),
    until: until && `Until ${until}`,
  }).filter(([, label]) => label);
});

function clearQuery(event: KeyboardEvent): void {
  if (!query.value) return;
  event.preventDefault();
  query.value = '';
}
</script>

<template>
  <div class="row grow bar">
    <input
      v-model="query"
      class="text-box"
      aria-label="Search the audit log"
      placeholder="Any of these words, #12, or /a pattern/"
      :maxlength="MAX_QUERY_LENGTH"
      spellcheck="false"
      @keydown.esc="clearQuery"
    />
    <UiButton
      :icon="ShieldAlert"
      :kind="navigation.query.sensitive ? 'primary' : 'plain'"
      :aria-pressed="Boolean(navigation.query.sensitive)"
      :action="() => navigation.refine({ sensitive: navigation.query.sensitive ? undefined : 'true' })"
      >Sensitive only</UiButton
    >
    <UiPopover label="Filter" :count="facets.length"><AuditFacets /></UiPopover>
    <UiButton
      v-for="[key, label] in facets"
      :key="key"
      kind="quiet"
      small
      :icon="X"
      tip="Remove this filter"
      :action="() => navigation.refine({ [key]: undefined })"
      >{{ label }}</UiButton
    >
    <UiButton
      class="saved"
      kind="quiet"
      :icon="Bookmark"
      aria-haspopup="menu"
      :action="(event) => openMenu(event, savedSearchesMenu(saved?.rows ?? []))"
      >Saved</UiButton
    >
  </div>
</template>

<style scoped>
.bar {
  gap: 6px;
}
input {
  flex: 100 0 130px;
  width: 0;
  max-width: 380px;
}
.saved {
  margin-left: auto;
}
</style>
