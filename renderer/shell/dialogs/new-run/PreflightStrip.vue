<script setup lang="ts">
import { CircleAlert, CircleCheck, CircleX } from '@lucide/vue';
import { computed } from 'vue';
import type { HealthCheck } from '#contract/shared.ts';
import type { Look } from '../../../ui/command.ts';
import { useOverlays } from '../../../ui/overlays/store.ts';
import { vTip } from '../../../ui/overlays/tip.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiCopyCommand from '../../../ui/UiCopyCommand.vue';
import UiLookIcon from '../../../ui/UiLookIcon.vue';
import { useNavigation } from '../../navigation.ts';
import type { LivePreflight } from './preflight.ts';

const LOOKS: Record<HealthCheck['state'], Look> = {
  ok: { label: 'Ready', icon: CircleCheck, tone: 'good' },
  warning: { label: 'Warning', icon: CircleAlert, tone: 'neutral' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

const { preflight } = defineProps<{ preflight: LivePreflight }>();
const { result, pending, problem, again } = preflight;
const troubles = computed(() => result.value?.checks.filter(({ state }) => state !== 'ok') ?? []);

/** The task that was typed is kept for when the dialog opens again. */
function showAgents(): void {
  useOverlays().dialog = null;
  useNavigation().go('agents');
}
</script>

<template>
  <section class="card stack small" aria-label="Pre-flight check" aria-live="polite" :aria-busy="pending">
    <div class="row">
      <ul v-if="result" class="row grow checks">
        <li v-for="{ id, label, state, detail } in result.checks" :key="id" v-tip="detail" class="row">
          <UiLookIcon :look="LOOKS[state]" />{{ label }}
        </li>
      </ul>
      <p v-else class="grow wrap" :class="problem ? 'toned tone-bad' : 'muted'">
        {{ problem ?? 'Checking what the run needs' }}
      </p>
      <UiButton v-if="troubles.some(({ id }) => id === 'backend')" small :action="showAgents"
        >Set up agents</UiButton
      >
      <UiButton small kind="quiet" :pending="pending" :action="again">Check again</UiButton>
    </div>
    <template v-for="{ id, label, detail, remedy, command } in troubles" :key="id">
      <p class="wrap">
        <strong>{{ label }}:</strong> {{ detail }} {{ remedy }}
      </p>
      <UiCopyCommand v-if="command" :command="command" />
    </template>
    <p v-if="result?.skip" class="wrap"><strong>Skep would skip this.</strong> {{ result.skip }}</p>
  </section>
</template>

<style scoped>
section {
  flex: none;
  gap: 4px;
  max-height: 22vh;
  margin: 6px 20px 0;
  padding: 5px 5px 5px 11px;
  overflow-y: auto;
  border-radius: var(--radius);
}
.checks {
  flex-wrap: wrap;
  gap: 2px 14px;
}
li {
  gap: 5px;
}
section > p:last-child {
  padding-bottom: 3px;
}
</style>
