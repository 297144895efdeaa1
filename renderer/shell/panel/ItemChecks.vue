<script setup lang="ts">
import type { ItemDetail } from '#contract/items.ts';
import CheckList from './CheckList.vue';
import VerificationResult from './VerificationResult.vue';

defineProps<{ item: ItemDetail }>();
</script>

<template>
  <div class="stack padded">
    <h3>Checks on the forge</h3>
    <p v-if="!item.pull && !item.checks" class="muted">
      Checks belong to an open pull request, and there is none.
    </p>
    <CheckList v-else :checks="item.checks" />
    <h3 class="apart">Verification by Skep</h3>
    <VerificationResult :verification="item.verification" :head-sha="item.pull?.headSha ?? null" />
  </div>
</template>

<style scoped>
h3 {
  margin-bottom: -4px;
}
.apart {
  margin-top: 10px;
}
</style>
