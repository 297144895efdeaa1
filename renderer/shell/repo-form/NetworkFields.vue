<script setup lang="ts">
import { ref } from 'vue';
import type { RepoOptions } from '#contract/repos.ts';
import UiField from '../../ui/UiField.vue';

const options = defineModel<RepoOptions>({ required: true });
const typed = ref(options.value.hosts.join(', '));

function changeHosts(text: string): void {
  typed.value = text;
  options.value = { ...options.value, hosts: text.split(/[\s,]+/).filter(Boolean) };
}
</script>

<template>
  <p class="muted small">What agents and commands may reach. An agent can always reach its model.</p>
  <label class="row"
    ><input
      type="checkbox"
      :checked="options.registries"
      @change="options = { ...options, registries: !options.registries }"
    />The usual package registries, and those in my npm, pip and cargo settings</label
  >
  <UiField
    :model-value="typed"
    label="More hosts"
    mono
    placeholder="github.com, *.example.com, localhost:5432"
    hint="On macOS, tests that start a server need localhost, which opens all of this computer's ports to them."
    @update:model-value="changeHosts"
  />
</template>
