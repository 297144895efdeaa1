<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { computed, nextTick, ref, shallowRef, useTemplateRef } from 'vue';
import type { RepoProposal } from '#contract/repos.ts';
import { call, desktop } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import { FORGE_NAMES } from '../looks.ts';
import { useNavigation } from '../navigation.ts';
import CommandFields from './CommandFields.vue';

const navigation = useNavigation();
const overlays = useOverlays();
const step = useTemplateRef<HTMLElement>('step');

const source = ref('');
const tokenEnv = ref('');
const setup = ref('');
const verify = ref('');
const proposal = shallowRef<(RepoProposal & { asked: { source: string; tokenEnv?: string } }) | null>(null);
const isAddress = computed(() => /^\s*https?:\/\//i.test(source.value));

async function chooseFolder(): Promise<void> {
  source.value = (await desktop('chooseFolder', {})) ?? source.value;
}

async function show(next: typeof proposal.value): Promise<void> {
  proposal.value = next;
  await nextTick();
  step.value?.querySelector('input')?.focus();
}

async function inspect(): Promise<'stay'> {
  const asked = { source: source.value, tokenEnv: (isAddress.value && tokenEnv.value.trim()) || undefined };
  const found = await call('repos.inspect', asked);
  setup.value = found.setup ?? '';
  verify.value = found.verify ?? '';
  await show({ ...found, asked });
  return 'stay';
}

async function add(): Promise<void> {
  const commands = { setup: setup.value.trim() || null, verify: verify.value.trim() || null };
  const { repo } = await call('repos.add', { ...proposal.value!.asked, ...commands });
  navigation.go('projects');
  overlays.toast(`Added ${repo}`);
}
</script>

<template>
  <UiDialog
    title="Add a repository"
    :description="
      proposal
        ? 'This is what Skep found. Nothing is saved until you add it.'
        : 'A git folder on this computer, or a repository on Gitea or Forgejo.'
    "
    :confirm="proposal ? 'Add repository' : 'Continue'"
    :disabled="source.trim() ? null : 'Give a folder or an address first.'"
    :submit="proposal ? add : inspect"
  >
    <div ref="step" class="stack">
      <template v-if="proposal">
        <dl class="facts card found">
          <dt>Name</dt>
          <dd class="wrap">
            <strong>{{ proposal.name }}</strong>
          </dd>
          <dt>{{ FORGE_NAMES[proposal.forge] }}</dt>
          <dd class="mono wrap">{{ proposal.location }}</dd>
          <dt>Default branch</dt>
          <dd class="mono wrap">{{ proposal.defaultBranch }}</dd>
        </dl>
        <CommandFields v-model:setup="setup" v-model:verify="verify" />
      </template>
      <template v-else>
        <UiField
          v-model="source"
          label="Folder or address"
          mono
          placeholder="~/code/api  or  https://git.example.com/acme/api"
        >
          <UiButton class="choose" :icon="FolderOpen" :action="chooseFolder">Choose folder</UiButton>
        </UiField>
        <UiField
          v-if="isAddress"
          v-model="tokenEnv"
          label="Token variable"
          mono
          placeholder="GITEA_TOKEN"
          hint="The name of the environment variable that holds your access token, not the token itself. Leave it empty for a server that Skep already knows."
        />
      </template>
    </div>
    <template #aside>
      <UiButton v-if="proposal" kind="quiet" :action="() => show(null)">Back</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.found {
  padding: 12px 14px;
}
.button.choose {
  --height: 32px;
}
</style>
