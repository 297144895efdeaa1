<script setup lang="ts" generic="Value extends string">
const { choices } = defineProps<{ label: string; choices: [Value, string][] }>();
/** Undefined follows the general settings. An empty list overrides them. */
const ticked = defineModel<Value[] | undefined>({ required: true });

function toggle(value: Value): void {
  ticked.value = choices.map(([one]) => one).filter((one) => ticked.value!.includes(one) !== (one === value));
}
</script>

<template>
  <div>
    <label class="row"
      ><input type="checkbox" :checked="ticked !== undefined" @change="ticked = ticked ? undefined : []" />{{
        label
      }}</label
    >
    <div v-if="ticked" class="choices" role="group" :aria-label="label">
      <label v-for="[value, name] in choices" :key="value" class="row"
        ><input type="checkbox" :checked="ticked.includes(value)" @change="toggle(value)" />{{ name }}</label
      >
    </div>
  </div>
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(260px, 1fr));
  padding-left: 24px;
}
label {
  min-height: 26px;
}
</style>
