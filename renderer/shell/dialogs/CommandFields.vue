<script setup lang="ts">
import UiField from '../../ui/UiField.vue';

const setup = defineModel<string>('setup', { required: true });
const verify = defineModel<string>('verify', { required: true });
</script>

<template>
  <UiField
    v-model="setup"
    label="Set-up command"
    mono
    hint="Prepares a fresh checkout, such as npm ci. Leave it empty if none is needed."
  />
  <UiField
    v-model="verify"
    label="Verify command"
    mono
    :hint="
      verify.trim()
        ? 'Must pass on a clean checkout before a change is pushed.'
        : 'With no verify command, changes are pushed untested and each is recorded as a skip, not a pass.'
    "
  />
</template>
