<script setup lang="ts">
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import UiNotice from '../../ui/UiNotice.vue';
import { formatCount, shortRef } from '../../ui/words.ts';
import GovernorBox from './GovernorBox.vue';
import ReasonLine from './ReasonLine.vue';

const GROUPS = [
  {
    id: 'person',
    title: 'Held by a person',
    about: 'Nothing starts, is pushed or is merged until a person releases the hold.',
  },
  {
    id: 'level',
    title: 'Held by the level',
    about: "Skep's pull requests carry a hold label at levels 3 to 5. You can still merge them here.",
  },
  {
    id: 'keptBack',
    title: 'Kept back',
    about: 'Unticked when the level was raised. Open one to fix it or to let Skep take it.',
  },
] as const;

const navigation = useNavigation();
const { data, problem } = useLiveView('holds', () => ({}));
</script>

<template>
  <div>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <template v-else-if="data">
      <GovernorBox v-for="{ id, title, about } in GROUPS" :key="id" :title="title" :about="about">
        <ul v-if="data.meta[id].total > 0">
          <ReasonLine
            v-for="item in data.meta[id].items"
            :key="item.ref"
            :title="item.title"
            :detail="shortRef(item.ref)"
            @open="navigation.showItem(item.ref, item.kind === 'pr' ? 'diff' : 'text')"
          />
        </ul>
        <p v-else class="muted">None</p>
        <p v-if="data.meta[id].total > data.meta[id].items.length" class="muted small">
          And {{ formatCount(data.meta[id].total - data.meta[id].items.length) }} older ones, which are in
          Activity.
        </p>
      </GovernorBox>
    </template>
  </div>
</template>
