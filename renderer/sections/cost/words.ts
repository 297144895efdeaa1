import type { Amount, Range } from '#contract/cost.ts';
import { formatTokens } from '../../shell/pulse-words.ts';

export type Measure = 'cost' | 'tokens';

export const RANGE_NAMES: Record<Range, string> = {
  day: '24 hours',
  week: '7 days',
  month: '30 days',
  year: '12 months',
  all: 'All time',
};

const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

export function formatDollars(amount: number): string {
  return amount > 0 && amount < 0.01 ? '<$0.01' : dollars.format(amount);
}

/** Use that has no price is never shown as free: a sum that leaves some out ends in a plus. */
export function formatAmount({ tokens, cost, unpricedTokens }: Amount, measure: Measure = 'cost'): string {
  if (measure === 'tokens') return formatTokens(tokens);
  if (unpricedTokens === 0) return formatDollars(cost);
  return unpricedTokens === tokens ? 'Unpriced' : `${formatDollars(cost)}+`;
}
