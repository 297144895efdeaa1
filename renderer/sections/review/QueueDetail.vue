<script setup lang="ts">
import { computed, reactive, useTemplateRef } from 'vue';
import type { ReviewRow } from '#contract/review.ts';
import { hasButton, itemCommands, leadBesideDiff, type ActionCommand } from '../../shell/actions.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { stageLook } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import CheckList from '../../shell/panel/CheckList.vue';
import DiffTab from '../../shell/panel/DiffTab.vue';
import MovedNotice from '../../shell/panel/MovedNotice.vue';
import { RESULT_LOOKS } from '../../shell/panel/results.ts';
import UnsentWrites from '../../shell/panel/UnsentWrites.vue';
import { usePullDiff } from '../../shell/pull/pull-diff.ts';
import PullReview from '../../shell/pull/PullReview.vue';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiPill from '../../ui/UiPill.vue';
import { shortSha } from '../../ui/words.ts';
import { ACTION_KEYS, KEYS, type Key } from './keys.ts';
import { seenFirst, seenFirstMenu } from './seen-first.ts';

const { row } = defineProps<{ row: ReviewRow }>();
const navigation = useNavigation();
const overlays = useOverlays();
const { data: live } = useLiveView('item', () => ({ item: row.ref }));
const { data: record } = useLiveView('pull', () => ({ item: row.ref }));
/** The row stops changing when it leaves the queue, or the list's window. */
const item = computed(() => live.value?.meta ?? row);
const detail = computed(() => record.value?.meta ?? null);
const adoptedBy = computed(() => detail.value?.adoptedBy);
const { pinned, shown } = usePullDiff(
  () => item.value.pull,
  () => true,
);
const changes = useTemplateRef<InstanceType<typeof DiffTab>>('changes');
const diffBox = useTemplateRef<HTMLElement>('diffBox');
const { problem, perform } = useTask();
/** The keys whose actions have not been answered yet. */
const pending = reactive(new Set<string | undefined>());

const unseen = computed(() => {
  if (!shown.value) return 'Its changes are not on screen yet.';
  return pinned.moved.value
    ? 'There is a newer commit than the one on screen. Press U to see it first.'
    : null;
});
const head = computed(() => detail.value?.heads.find(({ sha }) => sha === shown.value?.headSha));
const checks = computed(() => (pinned.moved.value ? head.value : live.value?.meta)?.checks);
const verified = computed(() => head.value?.verifications.at(-1));
const commands = computed(() =>
  itemCommands(item.value).flatMap((command): ActionCommand[] => {
    if (command.id === 'diff') return [];
    return [
      { ...seenFirst(command, unseen.value), shortcut: ACTION_KEYS[command.id as keyof typeof ACTION_KEYS] },
    ];
  }),
);

async function press(key: Key): Promise<void> {
  if (key === 'U') return pinned.moved.value ? perform(pinned.load) : undefined;
  if (key === 'D') return diffBox.value?.querySelector<HTMLElement>('[aria-label="Diff"]')?.focus();
  const command = commands.value.find(({ shortcut }) => shortcut === key);
  const { ref } = row;
  if (pending.has(key)) return;
  pending.add(key);
  await perform(() => {
    if (!command) throw new Error(`“${KEYS[key]}” does not apply to ${ref} now.`);
    if (command.disabled) throw new Error(command.disabled);
    return command.run();
  });
  pending.delete(key);
  // The owner may have moved on before the answer came.
  if (problem.value && !diffBox.value) overlays.toast(`${ref}: ${problem.value}`, true);
}
defineExpose({ press });
</script>

<template>
  <section class="detail" aria-label="Pull request">
    <div class="head">
      <div class="row">
        <UiPill :look="stageLook(item)" />
        <span class="grow truncate muted small"
          >{{ item.ref }} · {{ item.authorKind === 'skep' ? 'Skep' : item.author
          }}<template v-if="shown">
            · <code>{{ shortSha(shown.headSha) }}</code> into {{ shown.baseRef }}</template
          ></span
        >
        <UiButton kind="quiet" small :action="() => navigation.showItem(item.ref, 'text')"
          >Text and history</UiButton
        >
        <UiMenuButton :menu="seenFirstMenu(item, unseen)" />
      </div>
      <h2 class="wrap">{{ item.title }}</h2>
      <p v-if="adoptedBy" class="wrap" role="status">
        You have adopted it. An agent carries it on in a new pull request.
        <button type="button" class="text-link" @click="navigation.showRun(adoptedBy, 'chat')">
          Show the run
        </button>
      </p>
      <p v-else class="muted wrap" role="status">{{ item.why }}</p>
      <div class="row actions">
        <UiButton
          v-for="command in commands.filter((one) => hasButton(item, one))"
          :key="command.id"
          :kind="command.id === leadBesideDiff(item) ? 'attention' : 'plain'"
          :icon="command.icon"
          :disabled="command.disabled"
          :tip="command.tip"
          :pending="pending.has(command.shortcut)"
          :action="command.run"
          :aria-keyshortcuts="command.shortcut?.replace(' ', '+')"
          >{{ command.label
          }}<kbd v-if="command.shortcut" aria-hidden="true">{{
            command.shortcut.replace('Shift ', '⇧')
          }}</kbd></UiButton
        >
      </div>
      <MovedNotice :pinned="pinned" />
      <UiNotice v-if="problem">{{ problem }}</UiNotice>
      <UnsentWrites v-if="live?.meta" :writes="live.meta.unsent.filter(({ reason }) => reason)" />
    </div>
    <div class="body">
      <div ref="diffBox" class="changes">
        <DiffTab
          ref="changes"
          :pinned="pinned"
          when-empty="A diff shows here while the pull request is open."
        />
      </div>
      <div class="stack side inset-focus" role="group" aria-label="Findings and checks" tabindex="0">
        <PullReview
          v-if="detail"
          :pull="shown ?? item.pull"
          :detail="detail"
          @reveal="(path, line) => changes?.reveal(path, line)"
        />
        <template v-if="live?.meta">
          <h3>Checks</h3>
          <CheckList :checks="checks ?? null" />
          <div v-if="verified" class="row">
            <UiPill :look="RESULT_LOOKS[verified.result]" />
            <code class="grow wrap">{{ verified.command ?? 'No verify command' }}</code>
          </div>
        </template>
        <h3>Its place in the queue</h3>
        <p class="muted">{{ row.reasons.join(' · ') }}</p>
      </div>
    </div>
  </section>
</template>

<style scoped>
.detail {
  container: detail / inline-size;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
}
.head {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  max-height: 50%;
  padding: 8px 14px 10px 18px;
  overflow-y: auto;
  border-bottom: 1px solid var(--line);
}
h2 {
  margin-block: -4px;
  font-size: 15px;
}
h3 {
  margin-bottom: -6px;
}
.actions {
  flex-wrap: wrap;
  gap: 6px;
}
kbd {
  color: inherit;
  font-size: 10px;
}
.body {
  display: flex;
  flex: 1;
  min-height: 0;
}
.changes {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
}
.changes :deep(.padded) {
  padding: 16px 18px;
}
.side {
  flex: 0 0 clamp(260px, 30cqw, 400px);
  min-width: 0;
  padding: 12px 14px;
  overflow-y: auto;
  border-left: 1px solid var(--line);
}
@container detail (width < 820px) {
  .body {
    flex-direction: column;
  }
  .side {
    flex: 0 0 34%;
    min-height: 0;
    padding-left: 18px;
    border-top: 1px solid var(--line);
    border-left: 0;
  }
}
</style>
