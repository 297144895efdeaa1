<script setup lang="ts">
import { Plus, Trash2 } from '@lucide/vue';
import { isEqual } from 'es-toolkit';
import { computed, reactive } from 'vue';
import { ROLE_DATA } from '#contract/levels.ts';
import type { ApprovalRule } from '#contract/merge-settings.ts';
import { call } from '../../../bridge.ts';
import { useOverview } from '../../../shell/overview.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiDialog from '../../../ui/UiDialog.vue';
import UiField from '../../../ui/UiField.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import { APPROVAL_LOOKS } from './approval-words.ts';

type Draft = Record<keyof ApprovalRule, string> & { key: number };

const ACTIONS = Object.entries(APPROVAL_LOOKS).map(([value, { label }]) => ({ value, label }));

const { saved, roles: ownRoles } = defineProps<{ saved: ApprovalRule[]; roles: string[] }>();
const overview = useOverview();
let keys = 0;
const drafts = reactive(saved.map(toDraft));

function toDraft({ action, repos = [], roles = [], paths = [] }: ApprovalRule): Draft {
  return { key: keys++, action, repos: repos.join(', '), roles: roles.join(', '), paths: paths.join(', ') };
}

/** A comma within braces, as in `*.{js,ts}`, belongs to its pattern. */
function entries(text: string): string[] {
  return text
    .split(/,(?![^{]*\})/)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

function hasPaths({ action }: Draft): boolean {
  return action === 'merge' || action === 'push';
}

function toRule(draft: Draft): Record<string, string | string[]> {
  const lists = { repos: draft.repos, roles: draft.roles, paths: hasPaths(draft) ? draft.paths : '' };
  const filled = Object.entries(lists).map(([name, text]) => [name, entries(text)] as const);
  return { action: draft.action, ...Object.fromEntries(filled.filter(([, list]) => list.length > 0)) };
}

/** A misspelt name would let through what its rule was meant to hold. */
const unknown = computed(() => {
  const among = (field: 'repos' | 'roles', known: string[]): string[] =>
    drafts
      .flatMap((draft) => entries(draft[field]))
      .filter((name) => !known.some((other) => other.toLowerCase() === name.toLowerCase()));
  const repos = overview.repos.map(({ name }) => name);
  return [...among('repos', repos), ...among('roles', [...Object.keys(ROLE_DATA), ...ownRoles])];
});

async function save(): Promise<void> {
  if (!isEqual((await call('settings.get', {})).approvals, saved))
    throw new Error('The rules were changed elsewhere while you edited them. Cancel, and open them again.');
  await call('settings.set', { path: ['approvals'], value: drafts.length > 0 ? drafts.map(toRule) : null });
}
</script>

<template>
  <UiDialog
    title="Approval rules"
    description="Skep and its agents ask you before doing what a rule names. Separate entries with commas. Removing a rule lets through what waited for it."
    confirm="Save rules"
    wide
    :submit="save"
  >
    <div
      v-for="(draft, index) in drafts"
      :key="draft.key"
      class="rule"
      role="group"
      :aria-label="`Rule ${index + 1}`"
    >
      <UiField v-model="draft.action" label="Action" :options="ACTIONS" />
      <UiField v-model="draft.repos" label="Repositories" mono placeholder="All" />
      <UiField v-model="draft.roles" label="Roles" mono placeholder="All" />
      <UiField v-if="hasPaths(draft)" v-model="draft.paths" label="Paths" mono placeholder="All" />
      <UiButton
        class="remove"
        kind="quiet"
        :icon="Trash2"
        :label="`Remove rule ${index + 1}`"
        :action="() => drafts.splice(index, 1)"
      />
    </div>
    <p v-if="drafts.length === 0" class="muted">There are no rules, so the level alone decides.</p>
    <UiNotice v-if="unknown.length > 0" tone="neutral"
      >No repository or role has this name, so it matches nothing: {{ unknown.join(', ') }}</UiNotice
    >
    <template #aside>
      <UiButton :icon="Plus" :action="() => drafts.push(toDraft({ action: 'merge' }))">Add rule</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.rule {
  display: grid;
  grid-template-columns: 116px repeat(3, minmax(0, 1fr)) auto;
  align-items: end;
  gap: 8px;
}
.remove {
  grid-column: 5;
  margin-bottom: 2px;
}
</style>
