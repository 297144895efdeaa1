<script setup lang="ts">
import { computed, ref } from 'vue';
import type { BudgetStanding, GovernorStatus } from '#contract/governor.ts';
import { formatDollars, formatLimit, PERIOD_NAMES } from '../../shell/governor-words.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useOverview } from '../../shell/overview.ts';
import { formatTokens } from '../../shell/pulse-words.ts';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { formatMoment } from '../../ui/words.ts';
import GovernorBox from './GovernorBox.vue';
import SettingLines from './SettingLines.vue';
import UsageBar from './UsageBar.vue';

const PERIOD = {
  'budget.period': 'Period',
  'budget.dollars': 'Dollars a period',
  'budget.tokens': 'Tokens a period',
  'budget.warn_at': 'Warn at',
};
const RUN = {
  'budget.run.dollars': 'Dollars a run',
  'budget.run.tokens': 'Tokens a run',
  'budget.run.time': 'Time a run',
};
const SHARE = { 'budget.subscription_share': "Skep's share" };
const ALARMS = { ok: undefined, warning: 'Nearly spent', spent: 'Spent' };

defineProps<{ status: GovernorStatus }>();
const overview = useOverview();
const { data, problem } = useLiveView('settings', () => ({ under: ['budget'] }));
const settings = computed(() => data.value?.rows ?? []);
const numberOf = (key: string): number => Number(settings.value.find(({ id }) => id === key)?.value);
const share = computed(() => numberOf('budget.subscription_share'));

const repo = ref(overview.repos[0]?.name ?? '');
const ofRepo = computed(() => ({
  [`repos.${repo.value}.budget.dollars`]: 'Dollars in this repository',
  [`repos.${repo.value}.budget.tokens`]: 'Tokens in this repository',
}));

function describe({ used, limit, resetsAt }: BudgetStanding): string {
  const spent = `${formatDollars(used.dollars)} and ${formatTokens(used.tokens)} tokens`;
  return formatLimit(limit)
    ? `${spent}, of ${formatLimit(limit)}. Resets ${formatMoment(resetsAt)}.`
    : `${spent}, with no limit.`;
}
</script>

<template>
  <div>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <template v-else-if="data && overview.spend">
      <div class="stack">
        <GovernorBox
          :title="`Used ${PERIOD_NAMES[overview.spend.period]}`"
          about="An estimate at list prices. A spent budget interrupts agents until it resets or you raise it."
        >
          <template v-for="budget in status.budgets" :key="budget.repo ?? ''">
            <UsageBar
              v-if="formatLimit(budget.limit)"
              :label="budget.repo ?? 'All repositories'"
              :share="budget.share"
              :mark="numberOf('budget.warn_at')"
              :detail="describe(budget)"
              :alarm="ALARMS[budget.state]"
            />
            <p v-else>{{ describe(budget) }}</p>
          </template>
          <p v-if="overview.spend.unpricedTokens > 0" class="muted small">
            {{ formatTokens(overview.spend.unpricedTokens) }} tokens have no known price, so they count only
            as tokens.
          </p>
        </GovernorBox>
        <GovernorBox
          title="Subscriptions"
          :about="`Unattended work stops at the ${share}% mark. The rest is yours.`"
        >
          <UsageBar
            v-for="{ backend, name, usedPercent, resetsAt } in status.windows"
            :key="`${backend} ${name}`"
            :label="`${backend}, ${name}`"
            :share="usedPercent / 100"
            :mark="share"
            :detail="`Resets ${formatMoment(resetsAt)}.`"
            :alarm="usedPercent >= share ? 'Left for you' : undefined"
          />
          <p v-if="status.windows.length === 0" class="muted">
            No agent CLI has reported its allowance. One that can does so during a run.
          </p>
          <SettingLines :settings="settings" :labels="SHARE" />
        </GovernorBox>
      </div>
      <div class="stack">
        <GovernorBox
          title="For a period"
          about="Such as 50 or 20M. Off is no limit, and empty is the default."
        >
          <SettingLines :settings="settings" :labels="PERIOD" />
        </GovernorBox>
        <GovernorBox
          v-if="overview.repos.length > 0"
          title="For one repository"
          about="For the same period, within the whole budget."
        >
          <UiField v-model="repo" label="Repository" :options="overview.repos.map(({ name }) => name)" />
          <SettingLines :settings="settings" :labels="ofRepo" />
        </GovernorBox>
        <GovernorBox title="For one run" about="A run that reaches one of these ends, and its work is kept.">
          <SettingLines :settings="settings" :labels="RUN" />
        </GovernorBox>
      </div>
    </template>
  </div>
</template>
