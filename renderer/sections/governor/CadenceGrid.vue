<script setup lang="ts">
import type { GovernorStatus } from '#contract/governor.ts';
import { MODES } from '#contract/levels.ts';
import { MODE_NAMES } from '../../shell/governor-words.ts';
import CadenceLine from './CadenceLine.vue';
import GovernorBox from './GovernorBox.vue';

const DUTIES = [
  {
    duty: 'queue',
    title: 'Queues',
    about:
      'The time between two starts: such as 15m or 1d, continuous, or off. Empty is the default. Reviewer starts when a pull request is due, and adjudicator only on request.',
  },
  {
    duty: 'survey',
    title: 'Surveys',
    about: 'A survey runs only where it is switched on, and is skipped when nothing has changed.',
  },
] as const;

defineProps<{ status: GovernorStatus }>();
</script>

<template>
  <div>
    <GovernorBox
      v-for="{ duty, title, about } in DUTIES"
      :key="duty"
      class="whole"
      :title="title"
      :about="about"
    >
      <table>
        <thead class="muted small">
          <tr>
            <th scope="col" class="role">Role</th>
            <th v-for="mode in MODES" :key="mode" scope="col">
              {{ MODE_NAMES[mode] }}{{ mode === status.mode ? ' (now)' : '' }}
            </th>
            <th scope="col" class="repos">Repositories</th>
            <th scope="col" class="reset"><span class="unseen">Reset</span></th>
          </tr>
        </thead>
        <tbody>
          <CadenceLine
            v-for="row in status.cadences.filter((row) => row.duty === duty)"
            :key="row.role"
            :row="row"
            :current="status.mode"
          />
        </tbody>
      </table>
    </GovernorBox>
  </div>
</template>

<style scoped>
.whole {
  grid-column: 1 / -1;
  overflow-x: auto;
}
table {
  width: 100%;
  min-width: 600px;
  border-collapse: collapse;
  table-layout: fixed;
}
th {
  position: relative;
  padding: 0 4px 4px;
  font-weight: 500;
  text-align: start;
}
.role {
  width: 22%;
  padding-left: 0;
}
.repos {
  width: 94px;
}
.reset {
  width: 32px;
}
</style>
