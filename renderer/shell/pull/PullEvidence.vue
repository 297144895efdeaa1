<script setup lang="ts">
import type { Evidence } from '#contract/review.ts';
import UiTime from '../../ui/UiTime.vue';
import { shortSha } from '../../ui/words.ts';
import { evidenceLines } from './evidence-lines.ts';

defineProps<{ heads: Evidence[] }>();
</script>

<template>
  <div class="stack">
    <section
      v-for="head in heads"
      :key="head.sha"
      class="card head"
      :aria-label="`Commit ${shortSha(head.sha)}`"
    >
      <div class="row">
        <h3 class="grow mono">{{ shortSha(head.sha) }}</h3>
        <UiTime class="muted small" :at="head.at" ago />
      </div>
      <dl class="facts">
        <template v-for="[heading, lines] in evidenceLines(head)" :key="heading">
          <dt>{{ heading }}</dt>
          <dd>
            <p v-for="(line, index) in lines" :key="index" class="wrap">{{ line }}</p>
          </dd>
        </template>
      </dl>
    </section>
    <p v-if="heads.length === 0" class="muted">
      Each commit that Skep reads gets a record here: who wrote, reviewed, checked, approved and merged it.
    </p>
  </div>
</template>

<style scoped>
.head {
  display: grid;
  gap: 8px;
  padding: 10px 14px 12px;
}
</style>
