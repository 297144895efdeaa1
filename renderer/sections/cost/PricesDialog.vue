<script setup lang="ts">
import { Pencil, Trash2 } from '@lucide/vue';
import { computed, reactive, shallowRef, useId } from 'vue';
import type { PriceList } from '#contract/cost.ts';
import { call } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';

const FIELDS = [
  { key: 'input', label: 'Input', isNeeded: true },
  { key: 'output', label: 'Output', isNeeded: true },
  { key: 'cache_read', label: 'Cache read', isNeeded: false },
  { key: 'cache_write', label: 'Cache write', isNeeded: false },
] as const;

const { saved } = defineProps<{ saved: PriceList }>();
const overrides = shallowRef(saved.overrides);
const unpriced = saved.unpriced.filter((model) => !Object.hasOwn(saved.overrides, model));
const suggestions = useId();
const form = reactive({ model: unpriced[0] ?? '', input: '', output: '', cache_read: '', cache_write: '' });

const lacking = computed(() => {
  if (!form.model.trim()) return 'Name the model.';
  const wrong = FIELDS.find(
    ({ key, isNeeded }) => (isNeeded || form[key].trim()) && !/^\d*\.?\d+$/.test(form[key].trim()),
  );
  return wrong ? `Give ${wrong.label} as a number of dollars, such as 1.25.` : null;
});

function edit(model: string): void {
  form.model = model;
  for (const { key } of FIELDS) form[key] = String(overrides.value[model]![key] ?? '');
}

async function remove(model: string): Promise<void> {
  await call('cost.setPrice', { model, price: null });
  overrides.value = (await call('cost.prices', {})).overrides;
}

function save(): Promise<void> {
  const optional = (text: string): number | undefined => (text.trim() ? Number(text) : undefined);
  const cached = { cache_read: optional(form.cache_read), cache_write: optional(form.cache_write) };
  return call('cost.setPrice', {
    model: form.model,
    price: { input: Number(form.input), output: Number(form.output), ...cached },
  });
}
</script>

<template>
  <UiDialog
    title="Your own prices"
    description="Dollars for a million tokens. A price outranks the built-in list from now on; past use keeps the price that it had, or stays unpriced."
    confirm="Save price"
    :disabled="lacking"
    :submit="save"
  >
    <UiField v-model="form.model" label="Model" mono :list="suggestions" />
    <datalist :id="suggestions"><option v-for="model in unpriced" :key="model" :value="model" /></datalist>
    <div class="amounts">
      <UiField
        v-for="{ key, label, isNeeded } in FIELDS"
        :key="key"
        v-model="form[key]"
        :label="label"
        inputmode="decimal"
        :placeholder="isNeeded ? '' : 'As input'"
      />
    </div>
    <ul v-if="Object.keys(overrides).length > 0" aria-label="Saved prices">
      <li v-for="(price, model) in overrides" :key="model" class="row">
        <span class="grow truncate mono">{{ model }}</span>
        <span class="muted small numeric">${{ price.input }} in, ${{ price.output }} out</span>
        <UiButton
          kind="quiet"
          small
          :icon="Pencil"
          :label="`Edit the price of ${model}`"
          :action="() => edit(model)"
        />
        <UiButton
          kind="quiet"
          small
          :icon="Trash2"
          :label="`Remove the price of ${model}`"
          :action="() => remove(model)"
        />
      </li>
    </ul>
  </UiDialog>
</template>

<style scoped>
.amounts {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  gap: 8px;
}
</style>
