import type { PeriodSpend } from '#contract/app.ts';
import type { BudgetStanding } from '#contract/governor.ts';
import type { Mode } from '#contract/levels.ts';
import { LEVEL_NAMES } from '#contract/stages.ts';
import { formatCost, formatTokens } from './pulse-words.ts';

export const MODE_NAMES: Record<Mode, string> = {
  idle: 'Idle',
  quiet: 'Quiet',
  busy: 'Busy',
  surge: 'Surge',
};
export const PERIOD_NAMES: Record<PeriodSpend['period'], string> = {
  day: 'today',
  week: 'this week',
  month: 'this month',
};

export function levelName(level: number): string {
  return `L${level} ${LEVEL_NAMES[level - 1]}`;
}

export function formatDollars(dollars: number): string {
  return dollars.toLocaleString('en', { style: 'currency', currency: 'USD' }).replace(/\.00$/, '');
}

/** Rounded down, so that only a spent budget reads 100%. */
export function formatShare(share: number): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

/** Such as `$50 or 150M tokens`. Empty where there is no limit. */
export function formatLimit({ dollars, tokens }: BudgetStanding['limit']): string {
  return [dollars && formatDollars(dollars), tokens && `${formatTokens(tokens)} tokens`]
    .filter(Boolean)
    .join(' or ');
}

export function formatSpend({ used, unpricedTokens }: Pick<PeriodSpend, 'used' | 'unpricedTokens'>): string {
  return used.tokens === 0 ? '$0' : formatCost({ tokens: used.tokens, cost: used.dollars, unpricedTokens });
}
