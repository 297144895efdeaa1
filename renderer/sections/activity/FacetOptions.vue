<script setup lang="ts">
import type { ActivityFacet, Age, Mark } from '#contract/activity-filter.ts';
import { FACET_NAMES, type FacetNames } from '../../shell/filter/facet-names.ts';
import FacetChoices from '../../shell/filter/FacetChoices.vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useActivityChoices } from './choices.ts';

const MARKS: Record<Mark, string> = {
  attention: 'Needs attention',
  stalled: 'Stalled',
  'set-back': 'Set back',
  stuck: 'Acted, still stuck',
};
const AGES: Record<Age, string> = { hour: 'Over an hour', day: 'Over a day', week: 'Over a week' };
const NAMES: Record<ActivityFacet, FacetNames> = {
  ...FACET_NAMES,
  mark: { title: 'Mark', values: MARKS },
  age: { title: 'At this stage', values: AGES },
};

const { facet } = defineProps<{ facet: ActivityFacet }>();
const choices = useActivityChoices();
const { data } = useLiveView('activityFacet', () => ({ facet, filter: choices.filter }));
</script>

<template>
  <FacetChoices
    :names="NAMES[facet]"
    :chosen="choices.filter[facet] ?? []"
    :rows="data?.rows"
    @toggle="choices.toggle(facet, $event)"
  />
</template>
