<script setup lang="ts">
import { CircleAlert, Clock, CloudOff, Hourglass, LogIn, UserRound } from '@lucide/vue';
import { minBy } from 'es-toolkit';
import { computed } from 'vue';
import type { Summary } from '#contract/app.ts';
import type { Command, Tone } from '../../ui/command.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import { usePresence } from '../../ui/presence.ts';
import UiButton from '../../ui/UiButton.vue';
import UiTime from '../../ui/UiTime.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { useItemFilter } from '../item-filter.ts';
import { useNavigation } from '../navigation.ts';
import { connectForge } from './connect.ts';
import { showAccounts, showOutbox } from './dialogs.ts';
import { clockTime, hostOf, knownQuotas, limitedUntil, useForges } from './forges.ts';

const { summary } = defineProps<{ summary: Summary }>();
const forges = useForges();
const presence = usePresence();
const navigation = useNavigation();

const scarcest = computed(() =>
  minBy(
    forges.rows.flatMap((forge) => knownQuotas(forge, presence.now)),
    ({ remaining, limit }) => remaining / limit,
  ),
);

/** There is room for one, so the one that the owner can mend comes first. */
const trouble = computed((): (Command & { tone: Tone; tip: string }) | null => {
  const refused = forges.rows.find((forge) => forge.trouble === 'sign-in');
  if (refused) {
    const { id: forge, kind, url } = refused;
    const tip = `Skep cannot read ${hostOf(refused)} until you sign in.`;
    return {
      label: 'Sign in',
      tip,
      icon: LogIn,
      tone: 'attention',
      run: () => connectForge({ forge, kind, url }),
    };
  }
  for (const forge of forges.rows) {
    const until = limitedUntil(forge, presence.now);
    if (until === null) continue;
    const tip = `${hostOf(forge)} has asked Skep to wait. It carries on by itself.`;
    return {
      label: `Limited until ${clockTime(until)}`,
      tip,
      icon: Hourglass,
      tone: 'neutral',
      run: showAccounts,
    };
  }
  const offline = forges.rows.find((forge) => forge.trouble === 'offline');
  if (offline) {
    const tip = `${hostOf(offline)} cannot be reached. Your actions wait until it can.`;
    return { label: 'Offline', tip, icon: CloudOff, tone: 'bad', run: showAccounts };
  }
  if (summary.reposWithProblems === 0) return null;
  const label = `${counted(summary.reposWithProblems, 'repository', 'repositories')} not syncing`;
  return {
    label,
    tip: 'See why in Projects.',
    icon: CircleAlert,
    tone: 'bad',
    run() {
      useItemFilter().showCards();
      navigation.go('projects');
    },
  };
});
</script>

<template>
  <div class="row sync" role="group" aria-label="Sync">
    <button
      v-if="trouble"
      v-tip="trouble.tip"
      type="button"
      class="row toned link"
      :class="`tone-${trouble.tone}`"
      :aria-description="trouble.tip"
      @click="trouble.run"
    >
      <component :is="trouble.icon" />{{ trouble.label }}
    </button>
    <button v-if="forges.unsent.length > 0" type="button" class="row numeric link" @click="showOutbox">
      <Clock />{{ formatCount(forges.unsent.length) }} waiting
    </button>
    <span v-if="summary.syncedAt" class="muted">Synced <UiTime :at="summary.syncedAt" ago /></span>
    <span v-else-if="summary.remoteRepos > 0" class="muted">Not synced yet</span>
    <button
      v-if="scarcest && !trouble"
      v-tip="`${formatCount(scarcest.remaining)} of ${formatCount(scarcest.limit)} left this hour`"
      type="button"
      class="muted numeric link"
      @click="showAccounts"
    >
      {{ Math.floor((100 * scarcest.remaining) / scarcest.limit) }}% quota left
    </button>
    <UiButton kind="quiet" :icon="UserRound" label="Accounts" :action="showAccounts" />
  </div>
</template>

<style scoped>
.sync {
  flex: none;
  gap: 14px;
}
.link {
  flex: none;
  gap: 5px;
}
.link:hover {
  text-decoration: underline;
}
</style>
