import prettyMs from 'pretty-ms';
import type { Pulse } from '#contract/conversation.ts';

export const UNKNOWN = '–';
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function formatTokens(tokens: number | null): string {
  return tokens === null ? UNKNOWN : compact.format(tokens);
}

/** An estimate. Use that has no price is named, never counted as free. */
export function formatCost({
  tokens,
  cost,
  unpricedTokens,
}: Pick<Pulse, 'tokens' | 'cost' | 'unpricedTokens'>): string {
  if (tokens === null) return UNKNOWN;
  if (unpricedTokens > 0 && cost === 0) return 'unpriced';
  const dollars = cost > 0 && cost < 0.01 ? '<$0.01' : `~$${cost.toFixed(2)}`;
  return unpricedTokens > 0 ? `${dollars} + unpriced` : dollars;
}

export function formatSpan(ms: number): string {
  return ms < 1000 ? '0s' : prettyMs(ms, { secondsDecimalDigits: 0, unitCount: 2 });
}
