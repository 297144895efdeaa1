import type { BudgetStanding, Spend } from '../contract/governor.ts';
import type { Settings } from '../contract/settings.ts';

/** Made on first use, since that takes milliseconds. */
let compact: Intl.NumberFormat | undefined;

/** Periods follow the calendar in UTC, and a week begins on Monday. */
export function periodOf(period: Settings['budget']['period'], now: number): { start: number; end: number } {
  const date = new Date(now);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  if (period === 'month') return { start: Date.UTC(year, month), end: Date.UTC(year, month + 1) };
  const first = period === 'week' ? day - ((date.getUTCDay() + 6) % 7) : day;
  return {
    start: Date.UTC(year, month, first),
    end: Date.UTC(year, month, first + (period === 'week' ? 7 : 1)),
  };
}

export function shareOf(used: Spend, limit: BudgetStanding['limit']): number {
  return Math.max(
    limit.tokens ? used.tokens / limit.tokens : 0,
    limit.dollars ? used.dollars / limit.dollars : 0,
  );
}

/** The limit that has been reached, such as `$50` or `20M tokens`. */
export function limitInWords(used: Spend, { tokens, dollars }: BudgetStanding['limit']): string {
  if (dollars && shareOf(used, { tokens: null, dollars }) >= shareOf(used, { tokens, dollars: null }))
    return `$${dollars}`;
  compact ??= new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 2 });
  return `${compact.format(tokens ?? 0)} tokens`;
}
