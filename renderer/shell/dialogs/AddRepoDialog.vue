<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { computed, nextTick, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import type { RepoOptions, RepoProposal, SourceChoice } from '#contract/repos.ts';
import { call, desktop } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { connectForge } from '../accounts/connect.ts';
import BudgetNote from '../BudgetNote.vue';
import { FORGE_NAMES } from '../looks.ts';
import { useNavigation } from '../navigation.ts';
import { useOverview } from '../overview.ts';
import { useJob } from '../repo-form/job.ts';
import JobProgress from '../repo-form/JobProgress.vue';
import { optionsOf } from '../repo-form/options.ts';
import RepoForm from '../repo-form/RepoForm.vue';
import RepoPicker from '../repo-form/RepoPicker.vue';
import SurveyFields from '../repo-form/SurveyFields.vue';

const props = defineProps<{
  typed?: string;
  /** The owner has just signed in for this, so the dialog carries on by itself. */
  carryOn?: boolean;
  /** Shows this dialog again, after the sign-in has taken its place. */
  reopen: (typed: string, carryOn: boolean) => Promise<void>;
}>();

const navigation = useNavigation();
const overlays = useOverlays();
const overview = useOverview();
const level = computed(() => overview.summary!.level);
const step = useTemplateRef<HTMLElement>('step');
const picker = useTemplateRef<{ bestMatch?: string }>('picker');
const { progress, run, cancel } = useJob();
const { pending, problem, perform } = useTask();

const source = ref(props.typed ?? '');
const choices = shallowRef<SourceChoice[]>([]);
const chosen = ref(0);
const found = shallowRef<(RepoProposal & Pick<SourceChoice, 'source'>) | null>(null);
const options = shallowRef<RepoOptions | null>(null);
const manager = computed(
  () => found.value?.folders.find(({ workdir }) => workdir === options.value?.workdir)?.manager,
);
watch(source, () => ([choices.value, chosen.value] = [[], 0]), { flush: 'sync' });

async function chooseFolder(): Promise<void> {
  source.value = (await desktop('chooseFolder', {})) ?? source.value;
}

async function show(next: typeof found.value): Promise<void> {
  [found.value, options.value] = [next, next && optionsOf(next)];
  await nextTick();
  step.value?.querySelector('input')?.focus();
}

async function signIn(choice?: SourceChoice): Promise<void> {
  const { reopen } = props;
  const forge = await connectForge(choice?.signIn ?? {});
  await reopen(forge && choice ? choice.source : source.value, Boolean(forge && choice));
}

async function inspect(): Promise<void> {
  if (choices.value.length < 2) {
    const typed = source.value;
    const located = await call('repos.locate', { source: typed });
    if (typed !== source.value) return;
    choices.value = located;
    if (located.length > 1) return;
  }
  const choice = choices.value[chosen.value]!;
  if (choice.signIn) return signIn(choice);
  const proposal = await run((job) => call('repos.inspect', { source: choice.source, job }));
  if (proposal) await show({ ...proposal, source: choice.source });
}

async function proceed(typed: string = source.value): Promise<'stay'> {
  if (pending.value) return 'stay';
  source.value = typed;
  await perform(inspect);
  return 'stay';
}

async function add(): Promise<void> {
  const { repo } = await call('repos.add', { source: found.value!.source, ...options.value });
  navigation.go('projects');
  overlays.toast(`Added ${repo}`);
}

onMounted(() => props.carryOn && proceed());
</script>

<template>
  <UiDialog
    title="Add a repository"
    :description="
      found
        ? 'This is what Skep found. Nothing is saved until you add it.'
        : 'A git folder on this computer, or a repository on GitHub, Gitea or Forgejo.'
    "
    :confirm="found ? 'Add repository' : 'Continue'"
    :disabled="source.trim() ? null : 'Give a folder or an address first.'"
    :submit="found ? add : () => proceed(picker?.bestMatch)"
    wide
  >
    <div ref="step" class="stack">
      <template v-if="found && options">
        <dl class="facts card found">
          <dt>Name</dt>
          <dd class="wrap">
            <strong>{{ found.name }}</strong>
          </dd>
          <dt>{{ FORGE_NAMES[found.forge] }}</dt>
          <dd class="mono wrap">{{ found.location }}</dd>
          <dt>Default branch</dt>
          <dd class="mono wrap">{{ found.defaultBranch }}</dd>
          <dt>Package manager</dt>
          <dd>{{ manager ?? 'None found' }}</dd>
        </dl>
        <UiNotice v-if="found.notes.length > 0" tone="neutral">{{ found.notes.join('\n') }}</UiNotice>
        <RepoForm
          v-model="options"
          :found="found"
          :test="(input) => call('repos.testSource', { source: found!.source, ...input })"
        />
      </template>
      <template v-else>
        <UiField
          v-model="source"
          label="Folder or address"
          mono
          :readonly="pending"
          placeholder="~/code/api, acme/api, an address, or words to search your repositories"
        >
          <UiButton class="choose" :icon="FolderOpen" :action="chooseFolder">Choose folder</UiButton>
        </UiField>
        <div v-if="choices.length > 1" class="stack" role="radiogroup" aria-label="Where to work">
          <label v-for="(choice, index) in choices" :key="choice.source" class="row">
            <input v-model="chosen" type="radio" name="where" :value="index" />
            <span class="wrap">
              <strong>{{ choice.local ? 'Only on this computer' : choice.source }}</strong><br />
              <span class="muted small">
                {{
                  choice.local
                    ? 'Skep keeps the issues, and merges into this folder.'
                    : 'Uses the issues and pull requests there.'
                }}
                {{
                  choice.forkOf
                    ? `It looks like a fork of ${choice.forkOf}; pull requests stay in the fork.`
                    : ''
                }}
              </span>
            </span>
          </label>
        </div>
        <JobProgress v-if="progress" :progress="progress" :cancel="cancel" />
        <UiNotice v-if="problem">{{ problem }}</UiNotice>
        <RepoPicker ref="picker" :search="source" @pick="proceed" />
      </template>
    </div>
    <template v-if="options" #pinned>
      <div class="stack unasked">
        <SurveyFields
          :model-value="options.surveys"
          @update:model-value="options = { ...options, surveys: $event }"
        />
        <p v-if="level >= 3" class="small">
          At level {{ level }}, Skep starts on {{ level >= 5 ? 'its' : 'some of its' }} open issues as soon as
          you add it.
        </p>
        <BudgetNote />
      </div>
    </template>
    <template #aside>
      <UiButton v-if="found" kind="quiet" :action="() => show(null)">Back</UiButton>
      <UiButton v-else kind="quiet" :action="() => signIn()">Connect a server</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.found {
  padding: 12px 14px;
}
.unasked {
  gap: 4px;
  padding: 10px 20px 0;
  border-top: 1px solid var(--line);
}
.button.choose {
  --height: 32px;
}
</style>
