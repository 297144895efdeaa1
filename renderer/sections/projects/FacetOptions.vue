<script setup lang="ts">
import type { Facet } from '#contract/facets.ts';
import { FACET_NAMES } from '../../shell/filter/facet-names.ts';
import FacetChoices from '../../shell/filter/FacetChoices.vue';
import { useItemFilter } from '../../shell/item-filter.ts';
import { useLiveView } from '../../shell/live-view.ts';

const { facet } = defineProps<{ facet: Facet }>();
const itemFilter = useItemFilter();
const { data } = useLiveView('facet', () => ({ facet, filter: itemFilter.filter }));
</script>

<template>
  <FacetChoices
    :names="FACET_NAMES[facet]"
    :chosen="itemFilter.filter[facet] ?? []"
    :rows="data?.rows"
    @toggle="itemFilter.toggle(facet, $event)"
  />
</template>
