<script setup lang="ts">
import { computed } from 'vue';
import type { Laptop } from '#contract/governor.ts';
import { useLiveView } from '../../shell/live-view.ts';
import UiNotice from '../../ui/UiNotice.vue';
import { formatCount, formatMoment } from '../../ui/words.ts';
import GovernorBox from './GovernorBox.vue';
import SettingLines from './SettingLines.vue';

const LAPTOP = {
  'laptop.keep_awake': 'Keep awake',
  'laptop.least_battery': 'Least battery',
  'laptop.quiet_hours': 'Quiet hours',
  'laptop.start_at_login': 'Start at login',
};
const LIMITS = {
  'limits.agents': 'Agents',
  'limits.verifies': 'Verifies',
  'limits.reviews': 'Reviews',
  'limits.open_pulls': 'Open pull requests',
  'limits.own_issues': "Agents' own issues",
  'limits.claim_time': 'Claim time',
  'limits.load': 'Load',
  'limits.free_memory_mb': 'Free memory, in MB',
  'limits.free_disk_mb': 'Free disk, in MB',
};
const FORGE = { 'governor.stage_labels': 'Stage labels', 'governor.attribution': 'Attribution line' };

const { laptop } = defineProps<{ laptop: Laptop }>();
const { data, problem } = useLiveView('settings', () => ({ under: ['laptop', 'limits', 'governor'] }));

function megabytes(amount: number | null): string | null {
  return amount === null ? null : `${formatCount(Math.round(amount))} MB`;
}

const conditions = computed(() => {
  const { onBattery, batteryPercent, online, load, freeMemoryMb, freeDiskMb, wokeAt } = laptop;
  return {
    Power: `${onBattery ? 'Battery' : 'Mains'}${batteryPercent === null ? '' : `, ${Math.round(batteryPercent)}% charged`}`,
    Network: online ? 'Online' : 'Offline',
    'Load for each core': load?.toFixed(1),
    'Memory free': megabytes(freeMemoryMb),
    'Disk free': megabytes(freeDiskMb),
    ...(wokeAt !== null && { 'Woke from sleep': formatMoment(wokeAt) }),
  };
});
</script>

<template>
  <div>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <template v-else-if="data">
      <div class="stack">
        <GovernorBox title="This computer">
          <dl class="facts figures">
            <template v-for="(value, name) in conditions" :key="name">
              <dt>{{ name }}</dt>
              <dd>{{ value ?? 'Unknown' }}</dd>
            </template>
          </dl>
        </GovernorBox>
        <GovernorBox title="Laptop"><SettingLines :settings="data.rows" :labels="LAPTOP" /></GovernorBox>
        <GovernorBox title="On the forge"><SettingLines :settings="data.rows" :labels="FORGE" /></GovernorBox>
      </div>
      <GovernorBox title="Admission" about="Work beyond these limits is queued. Empty is the default.">
        <SettingLines :settings="data.rows" :labels="LIMITS" />
      </GovernorBox>
    </template>
  </div>
</template>
