<script setup lang="ts">
import { FolderPlus, Play } from '@lucide/vue';
import { call } from '../../bridge.ts';
import BudgetNote from '../../shell/BudgetNote.vue';
import { useNavigation } from '../../shell/navigation.ts';
import TestNotification from '../../shell/notifications/TestNotification.vue';
import { addRepository } from '../../shell/questions.ts';
import SkepMark from '../../shell/SkepMark.vue';
import UiButton from '../../ui/UiButton.vue';
import SetupChecks from './SetupChecks.vue';

const navigation = useNavigation();

async function trySample(): Promise<void> {
  await call('sample.create', {});
  navigation.go('activity');
}
</script>

<template>
  <div class="scroll first-run">
    <div class="stack column">
      <SkepMark class="mark" />
      <h1>Welcome to Skep</h1>
      <p class="muted lede">
        Skep has your coding agents turn issues into verified pull requests, on this computer, and tells you
        when one needs you. It works with GitHub, Gitea, Forgejo and plain git folders.
      </p>
      <div class="checks"><SetupChecks /></div>
      <div class="row start">
        <UiButton kind="primary" :icon="FolderPlus" :action="addRepository">Add my repository</UiButton>
        <UiButton :icon="Play" :action="trySample">Try the sample</UiButton>
      </div>
      <p class="muted small">
        The sample is a small project with failing tests. With no agent CLI, a scripted practice agent works
        its issues, so it needs no account or network.
      </p>
      <BudgetNote />
      <TestNotification first-run />
    </div>
  </div>
</template>

<style scoped>
.first-run {
  container: page / inline-size;
}
.column {
  width: min(680px, 100%);
  margin: 0 auto;
  padding: 9vh var(--gutter) 24px;
}
/* Room for the usual checks, so that the buttons stay put as they arrive. */
.checks {
  min-height: 250px;
}
.mark {
  width: 40px;
  margin-left: -4px;
}
h1 {
  font-size: 24px;
  letter-spacing: -0.02em;
  line-height: 1.1;
}
.lede {
  margin-bottom: 10px;
  font-size: 14.5px;
}
.start {
  margin-top: 8px;
}
.start .button {
  --height: 34px;
  padding: 0 14px;
  font-size: 13px;
}
</style>
