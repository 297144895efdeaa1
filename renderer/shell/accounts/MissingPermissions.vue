<script setup lang="ts">
import type { AccountStatus } from '#contract/accounts.ts';
import UiNotice from '../../ui/UiNotice.vue';

defineProps<{ missing: AccountStatus['missing'] }>();
</script>

<template>
  <UiNotice
    v-for="{ permission, optional, remedy } in missing"
    :key="permission"
    :tone="optional ? 'neutral' : 'bad'"
  >
    <strong>{{ optional ? 'Some work needs' : 'Missing' }}: {{ permission }}.</strong> {{ remedy }}
  </UiNotice>
</template>
