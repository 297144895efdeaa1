import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { ForgeRow, Quota } from '#contract/accounts.ts';
import { useLiveView } from '../live-view.ts';

export type KnownQuota = Quota & { limit: number; remaining: number };

export const useForges = defineStore('forges', () => {
  const forgesView = useLiveView('forges', () => ({}));
  const outboxView = useLiveView('outbox', () => ({}));
  return {
    rows: computed(() => forgesView.data.value?.rows ?? []),
    unsent: computed(() => outboxView.data.value?.rows ?? []),
  };
});

export function hostOf({ url }: { url: string }): string {
  return new URL(url).host;
}

/** A figure from before the last reset says nothing of what is left now. */
export function knownQuotas({ quotas }: ForgeRow, now: number): KnownQuota[] {
  return quotas.filter(
    (quota): quota is KnownQuota =>
      !!quota.limit && quota.remaining !== null && (quota.resetAt ?? Infinity) > now,
  );
}

export function limitedUntil({ blockedUntil }: ForgeRow, now: number): number | null {
  return blockedUntil !== null && blockedUntil > now ? blockedUntil : null;
}

export function clockTime(at: number): string {
  return new Date(at).toLocaleTimeString(undefined, { timeStyle: 'short' });
}
